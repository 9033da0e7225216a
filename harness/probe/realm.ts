import type { RawTrace } from '../model/causes.js';
import type { Inspection, ProbeSettings, RealmState } from '../model/protocol.js';
import { Activity } from './activity.js';
import { Album } from './album.js';
import { Arrivals } from './arrivals.js';
import { trackAsyncWork, trackGpuWork } from './async-work.js';
import { nextPaint, nextTask, runInOneTask } from './browser-tasks.js';
import type { Child } from './child.js';
import { Clock } from './clock.js';
import { installCompletion } from './completion.js';
import { watchDraws } from './draw-watch.js';
import { installEngines } from './engines/index.js';
import { watchEntropy } from './entropy.js';
import { type GpuTime, type GpuTimer, installGpuTimer } from './gpu-timer.js';
import { waitForGpu } from './gpu-wait.js';
import { HandlerTime } from './handler-time.js';
import { patch } from './patch.js';
import { installRandom } from './random.js';
import { installSpies } from './spies/index.js';
import { Surfaces } from './surfaces.js';
import { Tally } from './tally.js';
import { Tracer } from './tracer.js';
import { installVirtualTime } from './virtual-time.js';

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
  readonly activity = new Activity();
  readonly arrivals: Arrivals;
  readonly children: Child[] = [];
  readonly #settings: ProbeSettings;
  readonly #clock = new Clock();
  readonly #tally = new Tally();
  readonly surfaces = new Surfaces(this.#tally);
  readonly #album: Album | undefined;
  readonly #tracer: Tracer | undefined;
  readonly #engines: ReturnType<typeof installEngines> | undefined;
  readonly #entropy = watchEntropy();
  readonly #handlerTime: HandlerTime | undefined;
  #gpuTimer: GpuTimer | undefined;

  constructor(settings: ProbeSettings) {
    this.#settings = settings;
    installVirtualTime(this.#clock);
    installRandom();
    if (settings.pass === 'time' && settings.kind === 'page') {
      this.#handlerTime = new HandlerTime(() => this.activity.track(waitForGpu(this.surfaces)));
    }
    this.arrivals = new Arrivals(this.activity, this.#handlerTime?.run ?? runInOneTask);
    trackAsyncWork(this.activity, this.arrivals);
    if (settings.pass === 'time') return;
    this.#album = new Album();
    this.#tracer = settings.pass === 'trace' ? new Tracer(this.#tally) : undefined;
    this.#engines = installEngines(this.#tally, this.#tracer);
  }

  get isCounting(): boolean {
    return this.#settings.pass !== 'time';
  }

  /** Comes last, so that the harness's own messages are not timed. */
  timeHandlers(): void {
    this.#handlerTime?.install();
  }

  /** The spies go on first, so that the harness's other hooks sit outside them. */
  installGraphics(): void {
    const [tally, album] = [this.#tally, this.#album];
    if (album) installSpies(tally);
    else this.#gpuTimer = installGpuTimer();
    installCompletion(
      (work) => void this.activity.track(work),
      (work) => tally.unobserved(work),
    );
    trackGpuWork(this.activity);
    this.surfaces.install();
    watchDraws(this.surfaces, tally, album, this.#settings);
    if (!album) return;
    if (this.#settings.kind === 'page') this.surfaces.onAdapterRead(() => this.activity.notes.add(ADAPTER_NOTE));
    patch<unknown, [], unknown>(
      'OffscreenCanvas.prototype',
      'transferToImageBitmap',
      (transfer) =>
        function () {
          album.copyTouched();
          return transfer.call(this);
        },
    );
  }

  /** Advances the clock by one frame, and resolves to the script time that took. */
  async tick(keepPicture: boolean, last?: () => void): Promise<number> {
    this.#album?.beginFrame(keepPicture);
    let scriptMs = await this.#clock.tick(last);
    for (const child of [...this.children]) scriptMs += (await child.call('tick', keepPicture)) ?? 0;
    return scriptMs;
  }

  /** Waits, with the clock held, until no real work is pending here or in any child. */
  async settle(paint: boolean): Promise<Settled> {
    await this.#quiet(paint);
    if (paint) {
      await nextPaint();
      await this.#quiet(false);
    }
    return { states: this.states(), version: this.#version() };
  }

  states(): RealmState[] {
    return [this.#state(), ...this.children.flatMap(({ states }) => states)];
  }

  /** Waits for the GPU. `edge` says that a timed frame begins after the wait, or has ended before it. */
  async finish(edge?: 'begin' | 'end'): Promise<void> {
    if (edge === 'end') this.#gpuTimer?.end();
    const own = this.#tally.unobserved(() => waitForGpu(this.surfaces));
    await Promise.all([own, ...this.children.map((child) => child.call('finish', edge))]);
    if (edge && this.#handlerTime) this.#handlerTime.isInFrame = edge === 'begin';
    if (edge === 'begin') this.#gpuTimer?.begin([...this.surfaces.contexts.keys()].filter((gl) => !gl.isContextLost()));
  }

  /** The GPU's time for each timed frame so far, from each realm that has drawn. */
  async gpuTimes(): Promise<GpuTime[][]> {
    const hasDrawn = this.surfaces.states().some(({ drawn }) => drawn);
    const own = hasDrawn ? [(await this.#gpuTimer?.collect()) ?? []] : [];
    const others = await Promise.all(this.children.map((child) => child.call('gpuTimes')));
    return [...own, ...others.flatMap((each) => each ?? [])];
  }

  /** `frame` is the index of an action's frame. */
  async enter(phase: Tracer['phase'], frame?: number): Promise<void> {
    if (this.#tracer) Object.assign(this.#tracer, { phase, frame });
    await Promise.all(this.children.map((child) => child.call('enter', phase, frame)));
  }

  /** Reads pictures and errors. It consumes GL errors, so it comes after the frames. */
  async inspect(withPictures: boolean): Promise<Inspection> {
    const { contexts, devices } = this.surfaces;
    const drawn = [...contexts].filter(([, state]) => state.drawn).map(([gl]) => gl);
    const codes = this.#tally.unobserved(() => drawn.map((gl) => gl.getError()));
    await Promise.allSettled(
      this.#tally.unobserved(() => [...devices.keys()].map(({ queue }) => queue.onSubmittedWorkDone())),
    );
    await nextTask();
    const undrawn = new Set([...contexts].filter(([, state]) => !state.drawn).map(([gl]) => gl.canvas));
    const canvases = withPictures ? await this.#album?.pictures((canvas) => !undrawn.has(canvas)) : [];
    const own = { glErrors: codes.flatMap((code) => GL_ERRORS[code] ?? []), canvases: canvases ?? [] };
    const others = await Promise.all(this.children.map((child) => child.call('inspect', withPictures)));
    return [own, ...others.flatMap((each) => each ?? [])];
  }

  async traces(): Promise<RawTrace[]> {
    const others = await Promise.all(this.children.map((child) => child.call('traces')));
    return [...(this.#tracer ? [this.#tracer.report()] : []), ...others.flatMap((each) => each ?? [])];
  }

  async #quiet(paint: boolean): Promise<void> {
    await this.activity.quiet();
    for (let round = 0; round < MAX_ROUNDS && this.children.length > 0; round++) {
      const before = this.#version();
      await Promise.all(this.children.map((child) => child.settle(paint && round === 0)));
      for (const child of this.children) child.release?.();
      await this.activity.quiet();
      if (this.#version() === before) return;
    }
  }

  #version(): number {
    return this.children.reduce((sum, child) => sum + child.version, this.activity.version);
  }

  #state(): RealmState {
    const called = [...this.#tally.methods.values()].filter(({ calls }) => calls > 0);
    return {
      counters: [...this.#tally.counters],
      calls: Object.fromEntries(called.map(({ name, calls }) => [name, calls])),
      countsNodeBuilds: this.#engines?.countsNodeBuilds() ?? false,
      scheduled: this.#clock.scheduled,
      handlers: { cpu: 0, frame: 0, ...this.#handlerTime?.total },
      surfaces: this.surfaces.states(),
      gpuErrors: [...this.surfaces.gpuErrors],
      notes: [...this.activity.notes, ...(this.#engines?.notes() ?? [])],
      entropy: [...this.#entropy],
    };
  }
}
