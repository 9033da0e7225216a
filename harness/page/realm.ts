import { SETTINGS } from '../model/causes.js';
import type { Hold } from '../model/lending.js';
import type { FramePosition, Paint, ProbeSettings, RealmState } from '../model/protocol.js';
import type { Child } from './child.js';
import { Clock } from './determinism/clock.js';
import { hideIdlePointer } from './determinism/idle-pointer.js';
import { watchNondeterminism } from './determinism/nondeterminism.js';
import { installPointerLock } from './determinism/pointer-lock.js';
import { installRandom } from './determinism/random.js';
import { runClock } from './determinism/running-clock.js';
import { installVirtualTime } from './determinism/virtual-time.js';
import { installVirtualVideo } from './determinism/virtual-video.js';
import { Engines } from './engines/engines.js';
import { FreeTime } from './free-time.js';
import { originalsOf } from './graphics/common/interceptor.js';
import type { DrawListener } from './graphics/draw-watch.js';
import { watchDraws } from './graphics/draw-watch.js';
import { waitForGpu } from './graphics/gpu-wait.js';
import { PixelDemand } from './graphics/pixel-demand.js';
import { Surfaces } from './graphics/surfaces.js';
import { hideBorrowedExtensions } from './graphics/webgl/borrowed-extensions.js';
import { nextPaint, nextTask, runInOneTask } from './hooks/browser-tasks.js';
import { earliest } from './hooks/edition.js';
import { unobserved } from './hooks/observation.js';
import type { PageHalf, PageInstrument } from './instrument.js';
import { watchActivity } from './settling/activity.js';
import { trackAsyncWork, trackGpuWork } from './settling/async-work.js';
import { installCompletion } from './settling/completion.js';
import { Display } from './settling/display.js';
import { LayoutObservers } from './settling/layout-observers.js';
import { OrderedDelivery } from './settling/ordered-delivery.js';
import { PendingWork } from './settling/pending-work.js';
import { skipUnseenDraws } from './skipping/index.js';
import { handOutStandIns } from './skipping/webgpu/stand-ins.js';
import { type GpuTime, type GpuTimer, installGpuTimer } from './timers/gpu-timer.js';
import { HandlerTime } from './timers/handler-time.js';

const ADAPTER_NOTE =
  "The page reads the adapter's name. If it picks its quality from that, pin the quality, or this measures another tier than users get.";
const GL_ERRORS: Record<number, string> = {
  1280: 'INVALID_ENUM',
  1281: 'INVALID_VALUE',
  1282: 'INVALID_OPERATION',
  1285: 'OUT_OF_MEMORY',
  1286: 'INVALID_FRAMEBUFFER_OPERATION',
};
/** Two realms that answer each other forever are never quiet. */
const MAX_ROUNDS = 200;

export interface Settled {
  /** This realm's state, then those of its frames and workers. */
  states: RealmState[];
  /** Equal twice running when nothing has happened in between. */
  version: number;
}

/** One window or worker under the harness. Each command covers its same-origin frames and its workers too. */
export class Realm {
  readonly pending = new PendingWork();
  readonly delivery: OrderedDelivery;
  readonly children: Child[] = [];
  /** Whether workers that end are kept alive and idle, so that instruments can still ask them. */
  keepsEnded: boolean;
  readonly #settings: ProbeSettings;
  readonly #clock = new Clock();
  readonly surfaces = new Surfaces();
  readonly #pixels = new PixelDemand();
  readonly #activity = { draws: 0, vertices: 0, programSum: 0, programs: 0, textures: 0, draws2d: 0 };
  readonly #instruments = new Map<string, PageInstrument>();
  #engines: Engines | undefined;
  readonly #nondeterminism = watchNondeterminism();
  /** Without one, as in a timed load, only `never` skips a paint. */
  readonly #display: Display | undefined;
  /** A lent page has none, since its time runs freely between readings. */
  readonly #observers: LayoutObservers | undefined;
  readonly #handlerTime: HandlerTime | undefined;
  #gpuTimer: GpuTimer | undefined;
  #freeTime: FreeTime | undefined;
  #paintedDraws = 0;

  constructor(settings: ProbeSettings) {
    this.#settings = settings;
    this.keepsEnded = this.isCounting;
    installVirtualTime(this.#clock);
    installRandom();
    if (!settings.counting && settings.kind === 'page') {
      this.#handlerTime = new HandlerTime(() => this.pending.track(waitForGpu(this.surfaces)));
    }
    this.delivery = new OrderedDelivery(this.pending, this.#handlerTime?.run ?? runInOneTask);
    trackAsyncWork(this.pending, this.delivery);
    if (!settings.isHeaded) {
      hideIdlePointer();
      installPointerLock(this.delivery);
    }
    if (!settings.counting) return;
    installVirtualVideo(this.#clock, this.pending);
    if (!settings.isLent) this.#observers = new LayoutObservers();
    this.#display = new Display(this.#nondeterminism, this.#observers);
  }

  get isCounting(): boolean {
    return this.#settings.counting !== undefined;
  }

  /** Comes last, so that the harness's own messages are not timed. */
  timeHandlers(): void {
    this.#handlerTime?.install();
  }

  /** The skipping of draws goes on first, then the instruments, so that the harness's other hooks sit outside them. */
  installGraphics(halves: Record<string, PageHalf>): void {
    const { counting, kind } = this.#settings;
    const { surfaces, pending } = this;
    const drawListeners: DrawListener[] = [];
    if (counting) {
      hideBorrowedExtensions();
      if (counting.everyFrame) handOutStandIns(this.#pixels);
      else skipUnseenDraws(this.#pixels, pending);
      const engines = new Engines(this.#activity, counting);
      this.#engines = engines;
      if (engines.objects) this.#instruments.set(SETTINGS, engines.objects.settings);
      watchActivity(this.#activity);
      const onDraw = (listener: DrawListener) => void drawListeners.push(listener);
      for (const id of counting.instruments) {
        this.#instruments.set(
          id,
          halves[id]?.install({ options: counting, surfaces, engines, pixels: this.#pixels, pending, onDraw }) ?? {},
        );
      }
    } else {
      this.#gpuTimer = installGpuTimer();
    }
    installCompletion((work) => void pending.track(work));
    trackGpuWork(pending);
    surfaces.install();
    watchDraws(surfaces, drawListeners, this.#settings);
    if (counting && kind === 'page') surfaces.onAdapterRead(() => pending.notes.add(ADAPTER_NOTE));
  }

  /** For a lent page, once the instruments are installed. */
  lend(): FreeTime {
    const parts = {
      clock: this.#clock,
      pixels: this.#pixels,
      instruments: this.#instruments,
      activity: this.#activity,
    };
    this.#freeTime = new FreeTime(this, parts);
    return this.#freeTime;
  }

  async tickFreely(frame: number): Promise<void> {
    await this.#freeTime?.tick(frame);
  }

  async restart(hold?: Hold): Promise<number | undefined> {
    return this.#freeTime?.restart(hold);
  }

  /** Advances the clock by one frame, and resolves to the script time that took. */
  async tick(position: FramePosition, last?: () => void, frame = this.#pixels.frame + 1): Promise<number> {
    const isDrawnInFull = this.#beginFrame(frame, this.#freeTime?.beginHeldFrame(position));
    const mayBeLast = position.mayBeLast || isDrawnInFull;
    for (const instrument of this.#instruments.values()) instrument.beginFrame?.({ ...position, mayBeLast });
    // A frame that is really drawn begins, as a user's does, on canvases that the browser has cleared.
    if (this.#pixels.isRequired && this.#hasUnpaintedDraws) await this.#paint();
    let scriptMs = await (position.skips ? this.#clock.skip(position.skips) : this.#clock.tick(last));
    for (const child of [...this.children]) scriptMs += (await child.call('tick', position, undefined, frame)) ?? 0;
    return scriptMs;
  }

  /** Waits, with the clock held, until no real work is pending here or in any child. */
  async settle(paint: Paint): Promise<Settled> {
    await this.#quiet(paint);
    const leavesPixels = this.#pixels.isRequired && this.#hasUnpaintedDraws;
    if (this.#display?.isNeeded(paint, leavesPixels) ?? paint !== 'never') {
      await this.#paint();
      await this.tellObservers();
      await this.#quiet('never');
    }
    return { states: this.states(), version: this.#version() };
  }

  /** After a paint, which lays out this window's frames too. */
  async tellObservers(): Promise<void> {
    // The browser queues a task for an observer of intersections.
    if (this.#observers?.isUsed) await nextTask();
    await this.#observers?.tell();
    const frames = this.children.filter(({ states }) => states[0]?.isWorker === false);
    for (const frame of frames) await frame.call('tellObservers');
  }

  states(): RealmState[] {
    return [this.#state(), ...this.children.flatMap(({ states }) => states)];
  }

  /** Waits for the GPU. `edge` says that a timed frame begins after the wait, or has ended before it. */
  async finish(edge?: 'begin' | 'end'): Promise<void> {
    if (edge === 'end') this.#gpuTimer?.end();
    const own = unobserved(() => waitForGpu(this.surfaces));
    await Promise.all([own, ...this.children.map((child) => child.call('finish', edge))]);
    if (edge && this.#handlerTime) this.#handlerTime.isInFrame = edge === 'begin';
    if (edge === 'begin') this.#gpuTimer?.begin([...this.surfaces.contexts.keys()].filter((gl) => !gl.isContextLost()));
  }

  /** The GPU's time for each timed frame so far, from each realm that has drawn. */
  async gpuTimes(): Promise<GpuTime[][]> {
    const own = this.surfaces.hasDrawn ? [(await this.#gpuTimer?.collect()) ?? []] : [];
    const others = await Promise.all(this.children.map((child) => child.call('gpuTimes')));
    return [...own, ...others.flatMap((each) => each ?? [])];
  }

  /** Once the instruments have collected: workers that have ended go, and from now on do so at once. */
  async dropEnded(): Promise<void> {
    this.keepsEnded = false;
    for (const child of this.children) child.drop?.();
    await Promise.all(this.children.map((child) => child.call('dropEnded')));
  }

  /** Runs a condition of the config's. */
  poll(condition: () => unknown): unknown {
    let poll = condition;
    for (const { aroundPoll } of this.#instruments.values()) poll = aroundPoll?.bind(undefined, poll) ?? poll;
    return poll();
  }

  /** Runs a command of one instrument, here and in each child. */
  async ask(instrument: string, command: string, args: unknown[]): Promise<unknown[]> {
    const own = await this.#instruments.get(instrument)?.commands?.[command]?.(...(args as never[]));
    const others = await Promise.all(this.children.map((child) => child.call('ask', instrument, command, args)));
    return [own, ...others.flatMap((each) => each ?? [])];
  }

  /** Waits for the GPU's errors, and gives those of WebGL. It consumes them, so it comes after the frames. */
  async glErrors(): Promise<string[]> {
    const { contexts, devices } = this.surfaces;
    const drawn = [...contexts].filter(([, state]) => state.drawn).map(([gl]) => gl);
    const codes = drawn.map((gl) => originalsOf(gl).getError());
    await Promise.allSettled(unobserved(() => [...devices.keys()].map(({ queue }) => queue.onSubmittedWorkDone())));
    await nextTask();
    const others = await Promise.all(this.children.map((child) => child.call('glErrors')));
    return [...codes.flatMap((code) => GL_ERRORS[code] ?? []), ...others.flatMap((each) => each ?? [])];
  }

  async expectPauses(mayPause: boolean): Promise<void> {
    this.#pixels.mayPause = mayPause;
    await Promise.all(this.children.map((child) => child.call('expectPauses', mayPause)));
  }

  async runClock(msPerRead: number): Promise<void> {
    runClock(this.#clock, msPerRead);
    await Promise.all(this.children.map((child) => child.call('runClock', msPerRead)));
  }

  /** Before a scenario is set up again, only to be weighed. */
  lookAway(): void {
    this.#pixels.isOver = true;
    this.#beginFrame(this.#pixels.frame);
  }

  /** Says whether the frame is one that an earlier load has found must be drawn in full. */
  #beginFrame(frame: number, everyFrame = this.#settings.counting?.everyFrame): boolean {
    const { fullFrames = [] } = this.#settings.counting ?? {};
    const isDrawnInFull = everyFrame || fullFrames.some(([first, end = frame]) => first <= frame && frame <= end);
    this.#pixels.beginFrame(frame);
    if (isDrawnInFull) this.#pixels.require();
    return isDrawnInFull;
  }

  get #hasUnpaintedDraws(): boolean {
    return this.#display !== undefined && this.#activity.draws > this.#paintedDraws;
  }

  #paint(): Promise<void> {
    this.#paintedDraws = this.#activity.draws;
    this.#display?.willPaint();
    return nextPaint();
  }

  async #quiet(paint: Paint): Promise<void> {
    await this.pending.quiet();
    for (let round = 0; round < MAX_ROUNDS && this.children.length > 0; round++) {
      const before = this.#version();
      await Promise.all(this.children.map((child) => child.settle(round === 0 ? paint : 'never')));
      for (const child of this.children) child.release?.();
      await this.pending.quiet();
      if (this.#version() === before) return;
    }
  }

  #version(): number {
    return this.children.reduce((sum, child) => sum + child.version, this.pending.version);
  }

  #state(): RealmState {
    return {
      readings: Object.fromEntries([...this.#instruments].map(([id, instrument]) => [id, instrument.read?.()])),
      activity: { ...this.#activity },
      documentVersion: this.#display?.version,
      clockReads: this.#clock.totalReads,
      scheduled: this.#clock.scheduled,
      nextTimer: this.#clock.nextTimer,
      lastTimeout: this.#clock.lastTimeout,
      timers: this.#clock.timers,
      handlers: { cpu: 0, frame: 0, ...this.#handlerTime?.total },
      surfaces: this.surfaces.states(),
      gpuErrors: [...this.surfaces.gpuErrors],
      notes: [...this.pending.notes, ...(this.#engines?.notes() ?? [])],
      edition: earliest.edition,
      nondeterminism: [...this.#nondeterminism],
      isWorker: typeof document === 'undefined',
    };
  }
}
