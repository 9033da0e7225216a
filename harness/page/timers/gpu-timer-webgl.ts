import { real } from '../hooks/real.js';
import type { GpuTime, SourceTimer } from './gpu-timer.js';

export type Gl = WebGLRenderingContext | WebGL2RenderingContext;

// Both versions of the extension use these values.
const TIME_ELAPSED = 0x88bf;
const GPU_DISJOINT = 0x8fbb;
const QUERY_RESULT = 0x8866;
const QUERY_RESULT_AVAILABLE = 0x8867;
/** The frames have finished before results are asked for, so only a faulty driver takes this long. */
const PATIENCE_MS = 2000;

interface TimerQueryExtension {
  createQueryEXT(): WebGLQuery | null;
  deleteQueryEXT(query: WebGLQuery): void;
  beginQueryEXT(target: number, query: WebGLQuery): void;
  endQueryEXT(target: number): void;
  getQueryEXT(target: number, name: number): unknown;
  getQueryObjectEXT(query: WebGLQuery, name: number): unknown;
}

interface Queries {
  create(): WebGLQuery | null;
  remove(query: WebGLQuery): void;
  begin(query: WebGLQuery): void;
  end(): void;
  read(query: WebGLQuery, name: number): unknown;
}

/** Calls `onUse` before each call of the named methods that is about elapsed-time queries. */
function watchTimerCalls(host: object, names: string[], onUse: (receiver: object) => void): void {
  for (const name of names) {
    const original = Reflect.get(host, name) as (...args: unknown[]) => unknown;
    Reflect.set(host, name, function (this: object, ...args: unknown[]) {
      if (args[0] === TIME_ELAPSED) onUse(this);
      return original.apply(this, args);
    });
  }
}

/**
 * A context has room for one elapsed-time query, and reading its disjoint flag clears it. So once the page
 * touches such a query, this timer gives way for good.
 */
class ContextTimer implements SourceTimer {
  #queries: Queries | undefined;
  #active: WebGLQuery | undefined;
  #frames: (WebGLQuery | undefined)[] = [];
  #hasGivenWay = false;

  constructor(
    readonly gl: Gl,
    readonly open: (timer: ContextTimer) => Queries | undefined,
  ) {
    // A restored context has its extensions off again, and none of its old queries.
    gl.canvas.addEventListener('webglcontextlost', () => {
      this.#queries = undefined;
      this.giveWay();
    });
  }

  giveWay(): void {
    if (this.#active) this.#queries?.end();
    this.#active = undefined;
    this.#hasGivenWay = true;
  }

  begin(): void {
    if (this.#hasGivenWay) return;
    this.#queries ??= this.open(this);
    if (!this.#queries) {
      this.giveWay();
      return;
    }
    this.#active = this.#queries.create() ?? undefined;
    if (this.#active) this.#queries.begin(this.#active);
  }

  end(): void {
    if (this.#active) this.#queries?.end();
    this.#frames.push(this.#active);
    this.#active = undefined;
  }

  async collect(): Promise<GpuTime[]> {
    const [frames, queries] = [this.#frames, this.#queries];
    this.#frames = [];
    const last = frames.at(-1);
    const isValid = queries && last && (await this.#arrives(queries, last)) && !this.gl.getParameter(GPU_DISJOINT);
    return frames.map((query) => {
      if (!queries || !query) return undefined;
      const nanoseconds = isValid && queries.read(query, QUERY_RESULT_AVAILABLE) && queries.read(query, QUERY_RESULT);
      queries.remove(query);
      return typeof nanoseconds === 'number' ? nanoseconds / 1e6 : undefined;
    });
  }

  /** WebGL changes a query's availability only between tasks. */
  async #arrives(queries: Queries, query: WebGLQuery): Promise<boolean> {
    this.gl.flush();
    for (const deadline = real.now() + PATIENCE_MS; real.now() < deadline; ) {
      if (this.#hasGivenWay || this.gl.isContextLost()) break;
      if (queries.read(query, QUERY_RESULT_AVAILABLE)) return true;
      await new Promise((resolve) => real.setTimeout(resolve, 0));
    }
    this.giveWay();
    return false;
  }
}

function openWebgl1(timer: ContextTimer): Queries | undefined {
  const extension: TimerQueryExtension | null = timer.gl.getExtension('EXT_disjoint_timer_query');
  const CURRENT_QUERY = 0x8865;
  if (!extension || extension.getQueryEXT(TIME_ELAPSED, CURRENT_QUERY)) return undefined;
  const { beginQueryEXT, endQueryEXT } = extension;
  // The page is handed this same object, whose class has no global name to patch in advance.
  watchTimerCalls(extension, ['beginQueryEXT', 'endQueryEXT', 'getQueryEXT'], () => timer.giveWay());
  return {
    create: () => extension.createQueryEXT(),
    remove: (query) => extension.deleteQueryEXT(query),
    begin: (query) => beginQueryEXT.call(extension, TIME_ELAPSED, query),
    end: () => endQueryEXT.call(extension, TIME_ELAPSED),
    read: (query, name) => extension.getQueryObjectEXT(query, name),
  };
}

/** Gives the timer of a context. */
export function installContextTimers(): (gl: Gl) => SourceTimer {
  const { prototype } = WebGL2RenderingContext;
  const { beginQuery, endQuery } = prototype;
  const openWebgl2 = (gl: WebGL2RenderingContext): Queries | undefined =>
    gl.getExtension('EXT_disjoint_timer_query_webgl2')
      ? {
          create: () => gl.createQuery(),
          remove: (query) => gl.deleteQuery(query),
          begin: (query) => beginQuery.call(gl, TIME_ELAPSED, query),
          end: () => endQuery.call(gl, TIME_ELAPSED),
          read: (query, name) => gl.getQueryParameter(query, name),
        }
      : undefined;

  const timers = new WeakMap<Gl, ContextTimer>();
  const timerOf = (gl: Gl) => {
    const timer =
      timers.get(gl) ?? new ContextTimer(gl, gl instanceof WebGL2RenderingContext ? () => openWebgl2(gl) : openWebgl1);
    timers.set(gl, timer);
    return timer;
  };
  watchTimerCalls(prototype, ['beginQuery', 'endQuery', 'getQuery'], (gl) => timerOf(gl as Gl).giveWay());
  return timerOf;
}
