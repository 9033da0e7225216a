// What a load does once its instruments have collected, in order.
import { continueLoad, type Later } from '../browser/continuation.js';
import type { ActiveInstrument, Derived, Mark, Recorder } from '../browser/instrument.js';
import { TimerWatch } from '../browser/later-timers.js';
import type { Session } from '../browser/session.js';
import { messageOf } from '../model/errors.js';
import type { LoadOptions } from '../model/protocol.js';
import { resolverFor } from '../sources/source-maps.js';
import { lookAhead, type Outlook, wouldRunOn } from './look-ahead.js';
import { ClockReads } from './sliced-work.js';
import { type StepStates, withTimers } from './timer-charges.js';

export interface Attached {
  instrument: ActiveInstrument;
  recorder: Recorder<unknown>;
  artifact: unknown;
}

/** The page was measured, and then failed in one of its later timers. That leaves it unfit for the studies. */
export class LaterTimerFailed extends Error {}

export class ContinuedLoad {
  readonly clockReads = new ClockReads();
  readonly #session: Session;
  readonly #attached: Attached[];
  readonly #states: StepStates[] = [];
  #before: StepStates[0] = [];
  #timers: TimerWatch | undefined;

  constructor(session: Session, attached: Attached[]) {
    this.#session = session;
    this.#attached = attached;
  }

  mark(at: Mark): void {
    const { planned, status } = this.#session;
    if (at === 'warm' || at === 'frame') this.clockReads.note(this.#session);
    // A scenario has been disposed of by then, and an action's frames are no sample of the page's time.
    if (at === 'warm' && planned.kind === 'page' && !planned.action) {
      this.#timers = new TimerWatch(this.#session);
      this.#before = status.realms;
    } else if (at === 'frame' && this.#timers) {
      this.#timers.addMeasured();
      this.#addStep();
    }
  }

  /**
   * The timers come first, so that they do the same in every load. Time jumps between them, and so a page that must be
   * watched for the end of its loading gives no outlook.
   */
  async run({ skipsTimers }: LoadOptions, looksAhead: boolean | undefined): Promise<Outlook | undefined> {
    const session = this.#session;
    const look = async (later: Later) => (looksAhead === undefined ? {} : lookAhead(session, later, looksAhead));
    const runsTimers = this.#timers?.hasLater && this.#attached.length > 0 && !skipsTimers;
    const needsOwnLoad = runsTimers && looksAhead !== undefined && wouldRunOn(session, looksAhead);
    const [early] = runsTimers && !needsOwnLoad ? await continueLoad(session, [look]) : [];
    if (runsTimers) await this.#runTimers();
    await session.dropEndedWorkers();

    const askAll = (ask: (each: Attached, later: Later) => unknown) =>
      this.#attached.map((each) => async (later: Later) => {
        each.artifact = (await ask(each, later)) ?? each.artifact;
        return undefined;
      });
    const log = this.#timers?.log;
    await continueLoad(
      session,
      askAll(({ recorder, artifact }, later) => recorder.conclude?.(artifact, later, log)),
    );
    const studies = askAll(({ recorder, artifact }, later) => recorder.study?.(artifact, later));
    const [late] = await continueLoad<Outlook | undefined>(session, runsTimers ? studies : [look, ...studies]);
    return runsTimers ? early : late;
  }

  derive(): Promise<Derived[]> {
    const sources = resolverFor(this.#session.planned.site);
    return Promise.all(
      this.#attached.map(async ({ instrument, artifact }) => {
        const part = await instrument.derive(artifact, sources);
        return this.#timers ? withTimers(part, instrument, this.#states, this.#timers.log) : part;
      }),
    );
  }

  async #runTimers(): Promise<void> {
    const recorders = this.#attached.map(({ recorder }) => recorder);
    try {
      for (const recorder of recorders) await recorder.beforeTimers?.();
      this.#before = this.#session.status.realms;
      await this.#timers?.runLater(async () => {
        this.#addStep();
        this.clockReads.note(this.#session);
        for (const recorder of recorders) await recorder.afterTimerStep?.();
      });
      await this.#session.tab.guard(Promise.resolve());
    } catch (error) {
      throw new LaterTimerFailed(messageOf(error), { cause: error });
    }
  }

  #addStep(): void {
    const { realms } = this.#session.status;
    this.#states.push([this.#before, realms]);
    this.#before = realms;
  }
}
