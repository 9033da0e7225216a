import { unobserved } from '../hooks/observation.js';
import { after, patch } from '../hooks/patch.js';
import { real } from '../hooks/real.js';

type Gl = WebGL2RenderingContext;
type Track = (work: Promise<unknown>) => void;

/** The query methods of WebGL 2, or their twins on WebGL 1's timer extension. */
interface Queries {
  gl: Gl;
  current(target: number): WebGLQuery | null;
  exists(query: WebGLQuery): boolean;
  isAvailable(query: WebGLQuery): boolean;
}

interface TimerExtension {
  getQueryEXT(target: number, name: number): WebGLQuery | null;
  isQueryEXT(query: WebGLQuery): boolean;
  getQueryObjectEXT(query: WebGLQuery, name: number): boolean;
}

export const COMPLETION_STATUS_KHR = 0x91b1;
const CURRENT_QUERY = 0x8865;
const QUERY_RESULT_AVAILABLE = 0x8867;

function coreQueries(gl: Gl): Queries {
  return {
    gl,
    current: (target) => gl.getQuery(target, CURRENT_QUERY),
    exists: (query) => gl.isQuery(query),
    isAvailable: (query) => gl.getQueryParameter(query, QUERY_RESULT_AVAILABLE),
  };
}

function extensionQueries(gl: Gl, extension: TimerExtension): Queries {
  // The GPU timer hooks the extension object itself, to see whether the page uses it.
  const { getQueryEXT }: TimerExtension = Object.getPrototypeOf(extension);
  return {
    gl,
    current: (target) => getQueryEXT.call(extension, target, CURRENT_QUERY),
    exists: (query) => extension.isQueryEXT(query),
    isAvailable: (query) => extension.getQueryObjectEXT(query, QUERY_RESULT_AVAILABLE),
  };
}

/** Polls all outstanding work on one real timer, since WebGL updates its answers only between tasks. */
class Watcher {
  private readonly waits = new Set<{ gl: Gl; isPending: () => boolean; resolve: () => void }>();
  private readonly track: Track;

  constructor(track: Track) {
    this.track = track;
  }

  watch(gl: Gl, isPending: () => boolean): void {
    if (this.waits.size === 0) this.schedule();
    this.track(new Promise<void>((resolve) => this.waits.add({ gl, isPending, resolve })));
  }

  /** Asking about a query that is deleted or running again would raise a GL error, so either ends the wait. */
  watchQuery(queries: Queries, target: number, query: WebGLQuery): void {
    this.watch(
      queries.gl,
      () => queries.exists(query) && queries.current(target) !== query && !queries.isAvailable(query),
    );
  }

  private schedule(): void {
    real.setTimeout(() => unobserved(() => this.poll()));
  }

  private poll(): void {
    const busy = new Set<Gl>();
    for (const wait of this.waits) {
      if (!wait.gl.isContextLost() && wait.isPending()) {
        busy.add(wait.gl);
      } else {
        this.waits.delete(wait);
        wait.resolve();
      }
    }
    // Work that was never flushed would never finish.
    for (const gl of busy) gl.flush();
    if (busy.size > 0) this.schedule();
  }
}

function answerCompilePolls(prototype: string): void {
  for (const name of ['getShaderParameter', 'getProgramParameter']) {
    patch<Gl, unknown[], unknown>(
      prototype,
      name,
      (inner) =>
        function (...args) {
          return args[1] === COMPLETION_STATUS_KHR || inner.apply(this, args);
        },
    );
  }
}

function watchFences(prototype: string, watcher: Watcher): void {
  after<Gl, WebGLSync | null>(prototype, 'fenceSync', (gl, sync) => {
    if (sync) watcher.watch(gl, () => gl.isSync(sync) && gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.UNSIGNALED);
  });
}

/** Wraps `endQuery` or its twin, which names the query only by its target. */
function watchingEnd<Self>(watcher: Watcher, queriesOf: (receiver: Self) => Queries) {
  return (inner: (this: Self, target: number) => void) =>
    function (this: Self, ...args: [target: number]): void {
      const queries = queriesOf(this);
      const query = unobserved(() => queries.current(args[0]));
      inner.apply(this, args);
      if (query) watcher.watchQuery(queries, args[0], query);
    };
}

function watchTimerExtensions(contextPrototype: string, watcher: Watcher): void {
  const known = new WeakMap<TimerExtension, Queries>();
  const queriesOf = (extension: TimerExtension) => known.get(extension) as Queries;
  let isPatched = false;
  after<Gl, TimerExtension | null>(contextPrototype, 'getExtension', (gl, extension) => {
    if (!extension || !('queryCounterEXT' in extension)) return;
    known.set(extension, 'endQueryEXT' in extension ? extensionQueries(gl, extension) : coreQueries(gl));
    if (isPatched) return;
    isPatched = true;
    const prototype = Object.getPrototypeOf(extension);
    patch(prototype, 'endQueryEXT', watchingEnd(watcher, queriesOf));
    patch<TimerExtension, [query: WebGLQuery, target: number], void>(
      prototype,
      'queryCounterEXT',
      (inner) =>
        function (...args) {
          inner.apply(this, args);
          watcher.watchQuery(queriesOf(this), args[1], args[0]);
        },
    );
  });
}

/**
 * Makes WebGL polling repeatable. A compile is always reported done, and each fence or ended query is handed to
 * `track` until its result is in, so that a driver which waits between frames lets the page's next poll succeed.
 * Install it after the spies, so that they never see the polls that it answers.
 */
export function installCompletion(track: Track): void {
  const watcher = new Watcher(track);
  for (const prototype of ['WebGLRenderingContext.prototype', 'WebGL2RenderingContext.prototype']) {
    answerCompilePolls(prototype);
    watchFences(prototype, watcher);
    patch(prototype, 'endQuery', watchingEnd(watcher, coreQueries));
    watchTimerExtensions(prototype, watcher);
  }
}
