import { setTimeout as delay } from 'node:timers/promises';
import { FramegateError } from '../model/errors.js';
import type { PlannedCase } from '../model/planned-case.js';
import { type Paint, type Status, type StepOptions, statusSchema } from '../model/protocol.js';
import type { Gpu, Params } from '../model/result.js';
import { allows } from '../model/settings.js';
import { verifyAdapter } from './adapter.js';
import { gpuFault } from './faults.js';
import type { BrowserSlot } from './pool.js';
import type { Tab } from './tab.js';
import { holds } from './user-code.js';

const POLL_MS = 10;
const MAX_ROUNDS = 200;
const PATIENCE_MS = 20_000;
const NEVER_SETTLED =
  "The page's `settled` condition stayed false. The clock is held meanwhile, so it must not wait for a timer or a frame.";

type Command = ['settle', Paint] | ['step', StepOptions] | ['setup', Params];

/** Sends the page's driver a command, waits for the real work that follows, and reports the faults that it left. */
export class Settler {
  /** The page's state after the last command. */
  status: Status = { realms: [], waiting: false };
  /** A scene that is being disposed of may give up its context. */
  mayLoseContext: boolean;
  readonly #tab: Tab;
  readonly #settled: PlannedCase['settled'];
  readonly #gpu: Gpu;
  readonly #patienceMs: number;

  constructor(tab: Tab, { settings, timeout }: BrowserSlot, planned: PlannedCase) {
    this.mayLoseContext = allows(planned.settings, 'context-loss');
    this.#tab = tab;
    this.#settled = planned.settled;
    this.#gpu = settings.gpu;
    this.#patienceMs = Math.min(PATIENCE_MS, (timeout * 1000) / 2);
  }

  /** Resolves to the command's own reply. `status` may be a later one. */
  async send(...[method, argument]: Command): Promise<Status> {
    const tab = this.#tab;
    const first = await tab.call(statusSchema, method, argument);
    this.status = first;
    for (let round = 0; round < MAX_ROUNDS && (await tab.guard(tab.loads.idle())); round++) {
      this.status = await tab.call(statusSchema, 'settle', 'always');
    }
    this.#reportFaults();
    return first;
  }

  /** Steps the clock if anything waits for it, and says whether it did. Otherwise time stands, and real time passes. */
  async advance(): Promise<boolean> {
    const isScheduled = this.status.realms.some(({ scheduled }) => scheduled);
    if (isScheduled) {
      await this.send('step', { scene: false, paint: 'ifNeeded', timed: false, mayBeLast: false });
    } else {
      await delay(POLL_MS);
      await this.send('settle', 'always');
    }
    return isScheduled;
  }

  /** Lets time pass until a scenario's own function has returned. */
  async untilIdle(): Promise<void> {
    while (this.status.waiting) await this.advance();
  }

  /** Holds the clock until the page's own `settled` condition is true. */
  async untilSettled(): Promise<void> {
    if (this.#settled === undefined) return;
    const deadline = performance.now() + this.#patienceMs;
    let hasWaited = false;
    for (; !(await holds(this.#tab, this.#settled)); hasWaited = true) {
      if (performance.now() > deadline) throw new FramegateError(NEVER_SETTLED);
      await delay(POLL_MS);
      await this.send('settle', 'ifNeeded');
    }
    // What made it true may have come after the last look at the page.
    await this.send('settle', hasWaited ? 'always' : 'never');
  }

  #reportFaults(): void {
    const { realms } = this.status;
    for (const message of realms.flatMap(({ gpuErrors }) => gpuErrors)) this.#tab.report(gpuFault(message));
    for (const surface of realms.flatMap(({ surfaces }) => surfaces).filter(({ drawn }) => drawn)) {
      if (surface.api !== '2d') verifyAdapter(this.#gpu, surface);
      if (surface.lost === undefined || this.mayLoseContext) continue;
      this.#tab.report({
        text: surface.lost,
        remedy: "Look for too much memory or too long a draw. If it is on purpose, set `allow: 'context-loss'`.",
      });
    }
  }
}
