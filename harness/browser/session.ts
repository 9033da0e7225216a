import * as z from 'zod';
import { FramegateError } from '../model/errors.js';
import { type Activity, FrameLog } from '../model/frame-log.js';
import type { PlannedCase } from '../model/planned-case.js';
import type { FrameTimes, ProbeSettings, RealmState, Status, StepOptions } from '../model/protocol.js';
import type { Gpu } from '../model/result.js';
import { validate } from '../model/validation.js';
import { playAction } from './action.js';
import { softwareCaveat } from './adapter.js';
import { glFault } from './faults.js';
import { explainFailure } from './landing.js';
import { startPage } from './page-start.js';
import type { BrowserSlot } from './pool.js';
import { Settler } from './settler.js';
import { Tab } from './tab.js';

export interface SessionOptions {
  /** Without it the load is for timing, and has no instrument in it. */
  counting?: ProbeSettings['counting'];
  beforeLoad?(session: Session): Promise<void>;
}

/** The frame driver: one load of one case, stepped frame by frame, with real work settled in between. */
export class Session {
  readonly tab: Tab;
  readonly planned: PlannedCase;
  /** What each frame since the start of warm-up did. */
  readonly frames = new FrameLog();
  /** Whether a scenario's `dispose` has run since its last set-up. */
  isDisposed = false;
  /** Whether it has ever run. */
  hasBeenDisposed = false;
  readonly #options: SessionOptions;
  readonly gpu: Gpu;
  readonly #timeout: number;
  readonly #settler: Settler;
  /** The handlers' time that earlier frames have taken. */
  #handled = { cpu: 0, frame: 0 };
  /** Draws in 2D say what the page is doing only until it draws with WebGL or WebGPU. */
  #draws2d = 0;

  private constructor(slot: BrowserSlot, planned: PlannedCase, options: SessionOptions) {
    this.tab = new Tab(slot, planned);
    this.planned = planned;
    this.#options = options;
    this.gpu = slot.settings.gpu;
    this.#settler = new Settler(this.tab, slot, planned);
    this.#timeout = slot.timeout;
  }

  /** Loads the page, or a scenario's module. The caller closes `tab`. */
  static async open(slot: BrowserSlot, planned: PlannedCase, options: SessionOptions): Promise<Session> {
    const session = new Session(slot, planned, options);
    try {
      await session.tab.open(options.counting, async () => options.beforeLoad?.(session));
      await session.#settler.send('settle', planned.kind === 'page' ? 'always' : 'never');
      await session.#settler.untilIdle();
      return session;
    } catch (error) {
      await session.tab.close();
      throw await session.#explained(error);
    }
  }

  static async use<Result>(
    slot: BrowserSlot,
    planned: PlannedCase,
    options: SessionOptions,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    const session = await Session.open(slot, planned, options);
    try {
      return await work(session);
    } catch (error) {
      throw await session.#explained(error);
    } finally {
      await session.tab.close();
    }
  }

  #explained(error: unknown): Promise<unknown> {
    if (error instanceof FramegateError && this.surfaces.length === 0) error.message += softwareCaveat(this.gpu);
    return explainFailure(error, this.tab, this.planned.site);
  }

  /** The page's state after the last step. */
  get status(): Status {
    return this.#settler.status;
  }

  get surfaces() {
    return this.status.realms.flatMap(({ surfaces }) => surfaces);
  }

  get hasDrawn(): boolean {
    return this.surfaces.some(({ drawn }) => drawn);
  }

  /** Whether it has drawn, but so far only in 2D. */
  get is2d(): boolean {
    return this.hasDrawn && this.surfaces.every(({ api, drawn }) => api === '2d' || !drawn);
  }

  /** Sets a scenario's scene up, for the first time or again after `dispose`. */
  async setUp(): Promise<void> {
    this.isDisposed = false;
    await this.#settler.send('setup', this.planned.params);
    await this.#settler.untilIdle();
  }

  /** Sets the scene up, or brings the page to its first draw, and runs the warm-up frames. */
  async warmUp(onFirstFrame?: () => Promise<void>): Promise<void> {
    const { kind, settings } = this.planned;
    let done = 0;
    if (kind === 'scenario') {
      this.tab.progress.begin({ doing: 'in `setup`' });
      await this.setUp();
    } else {
      done = await startPage(this, this.#timeout);
      await this.#settler.untilSettled();
      this.#takeHandlerTime();
    }
    const after = this.planned.action ? 0 : settings.measure;
    this.tab.progress.begin({ doing: 'warming up', frames: settings.warmup, after }, done);
    this.frames.begin(done, this.#activity());
    if (kind === 'scenario' && settings.warmup > 0) {
      await this.step();
      done++;
    }
    await onFirstFrame?.();
    for (; done < settings.warmup; done++) await this.step();
  }

  /** Runs one frame, and waits for the real work that it began. */
  async step({
    timed = false,
    mayBeLast = false,
    measured,
    skips,
    paint = this.#options.counting ? 'ifNeeded' : 'never',
  }: Partial<Omit<StepOptions, 'scene'>> = {}): Promise<Status> {
    const options = {
      scene: this.planned.kind === 'scenario',
      paint,
      timed,
      measured,
      mayBeLast,
      skips,
    };
    // Stacks make a frame several times slower than the page's own work does.
    if (this.#options.counting?.causes) this.tab.renewDeadline();
    const { times } = await this.#settler.send('step', options);
    await this.#settler.untilIdle();
    await this.#settler.untilSettled();
    this.tab.progress.addFrame();
    this.frames.add(this.#activity());
    const { cpu, frame } = this.#takeHandlerTime();
    return { ...this.status, times: times && { ...times, cpu: times.cpu + cpu, frame: times.frame + frame } };
  }

  /** Runs the measured frames, or the action, calling `frame` for each. Resolves to how many there were. */
  async play(frame: (mayBeLast: boolean) => Promise<unknown>): Promise<number> {
    const { action, settings } = this.planned;
    const { progress } = this.tab;
    progress.begin(action ? { doing: 'playing the action' } : { doing: 'measuring', frames: settings.measure });
    for (let index = 1; !action && index <= settings.measure; index++) await frame(index === settings.measure);
    const frames = action ? await playAction(this, action, frame) : settings.measure;
    progress.begin({ doing: 'finishing, after the measured frames' });
    return frames;
  }

  /** Tells the page whether the debugger may stop it in the frames that follow. */
  async expectPauses(mayPause: boolean): Promise<void> {
    await this.tab.call(z.unknown(), 'realm.expectPauses', mayPause);
  }

  /** From now on, each time that the page reads the clock moves it this far. */
  async runClock(msPerRead: number): Promise<void> {
    await this.tab.call(z.unknown(), 'realm.runClock', msPerRead);
  }

  /** Waits, with the clock held, for the real work under way, and lets the browser paint. */
  async settle(): Promise<void> {
    await this.#settler.send('settle', 'always');
  }

  /** Lets time pass, and says whether the clock took a step. */
  advance(): Promise<boolean> {
    return this.#settler.advance();
  }

  /** Waits until the page has handled the input sent so far. The browser keeps some of it back until it next paints. */
  async takeInput(): Promise<void> {
    await this.#settler.send('settle', this.#options.counting ? 'always' : 'never');
    await this.#settler.untilSettled();
  }

  /** Disposes of a scenario's scene. Resolves to whether it has a `dispose`. */
  async dispose(): Promise<boolean> {
    this.#settler.mayLoseContext = true;
    const hasDispose = await this.tab.call(z.boolean(), 'scenario.dispose');
    this.isDisposed = this.hasBeenDisposed = hasDispose;
    await this.#settler.send('settle', 'never');
    await this.#settler.untilIdle();
    return hasDispose;
  }

  /** What an instrument's page half read out in each realm after the last step. A realm that has gone keeps its last. */
  readings<Schema extends z.ZodType>(instrument: string, schema: Schema): z.output<Schema>[] {
    return this.status.realms.map(({ readings }) =>
      validate(schema, readings[instrument], `The page's reading of ${instrument}`),
    );
  }

  /** Runs a command of an instrument's page half in each realm, and gives their replies. */
  ask<Schema extends z.ZodType>(
    instrument: string,
    schema: Schema,
    command: string,
    ...args: unknown[]
  ): Promise<z.output<Schema>[]> {
    return this.tab.call(z.array(schema), 'realm.ask', instrument, command, args);
  }

  /** Workers that ended have been kept for `ask`. A study of more frames must see them gone. */
  async dropEndedWorkers(): Promise<void> {
    await this.tab.call(z.unknown(), 'realm.dropEnded');
  }

  /** Collects the errors that the GPU process has not yet reported. */
  async inspect(): Promise<void> {
    const [code] = await this.tab.call(z.array(z.string()), 'realm.glErrors');
    await this.#settler.send('settle', 'never');
    if (code !== undefined && !this.tab.loggedGlError) this.tab.report(glFault(`getError gave ${code}`));
    await this.tab.guard(Promise.resolve());
  }

  #activity(): Activity {
    const total = (name: keyof RealmState['activity']) =>
      this.status.realms.reduce((sum, { activity }) => sum + activity[name], 0);
    const { loads, consoleErrors } = this.tab;
    if (this.is2d) this.#draws2d = total('draws2d');
    return {
      draws: total('draws') + this.#draws2d,
      vertices: total('vertices'),
      programSum: total('programSum'),
      programs: total('programs'),
      textures: total('textures'),
      requests: loads.requests,
      errors: consoleErrors.count,
    };
  }

  /** The time of the handlers that have run since this was last asked. */
  #takeHandlerTime(): FrameTimes {
    const before = this.#handled;
    const total = (part: 'cpu' | 'frame') => this.status.realms.reduce((sum, { handlers }) => sum + handlers[part], 0);
    this.#handled = { cpu: total('cpu'), frame: total('frame') };
    return { cpu: this.#handled.cpu - before.cpu, frame: this.#handled.frame - before.frame };
  }
}
