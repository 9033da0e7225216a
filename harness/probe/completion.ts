import { real } from './real.js';
import { prototypeOf, wrapMethod } from './spies/method.js';
import { COMPLETION_STATUS_KHR } from './spies/webgl/enums.js';

type Gl = WebGL2RenderingContext;
type Track = (work: Promise<unknown>) => void;
type Unobserved = <Result>(work: () => Result) => Result;

/** The query methods of WebGL 2, or their twins on WebGL 1's timer extension. */
interface Queries {
  current(target: number): WebGLQuery | null;
  exists(query: WebGLQuery): boolean;
  isAvailable(query: WebGLQuery): boolean;
}

interface TimerExtension {
  getQueryEXT(target: number, name: number): WebGLQuery | null;
  isQueryEXT(query: WebGLQuery): boolean;
  getQueryObjectEXT(query: WebGLQuery, name: number): boolean;
}

const CURRENT_QUERY = 0x8865;
const QUERY_RESULT_AVAILABLE = 0x8867;

function coreQueries(gl: Gl): Queries {
  return {
    current: (target) => gl.getQuery(target, CURRENT_QUERY),
    exists: (query) => gl.isQuery(query),
    isAvailable: (query) => gl.getQueryParameter(query, QUERY_RESULT_AVAILABLE),
  };
}

function extensionQueries(extension: TimerExtension): Queries {
  return {
    current: (target) => extension.getQueryEXT(target, CURRENT_QUERY),
    exists: (query) => extension.isQueryEXT(query),
    isAvailable: (query) => extension.getQueryObjectEXT(query, QUERY_RESULT_AVAILABLE),
  };
}

/** Polls all outstanding work on one real timer, since WebGL updates its answers only between tasks. */
class Watcher {
  private readonly waits = new Set<{ gl: Gl; isPending: () => boolean; resolve: () => void }>();
  private readonly track: Track;
  readonly unobserved: Unobserved;

  constructor(track: Track, unobserved: Unobserved) {
    this.track = track;
    this.unobserved = unobserved;
  }

  watch(gl: Gl, isPending: () => boolean): void {
    if (this.waits.size === 0) this.schedule();
    this.track(new Promise<void>((resolve) => this.waits.add({ gl, isPending, resolve })));
  }

  /** Asking about a query that is deleted or running again would raise a GL error, so either ends the wait. */
  watchQuery(gl: Gl, queries: Queries, target: number, query: WebGLQuery): void {
    this.watch(gl, () => queries.exists(query) && queries.current(target) !== query && !queries.isAvailable(query));
  }

  private schedule(): void {
    real.setTimeout(() => this.unobserved(() => this.poll()));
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

function answerCompilePolls(prototype: object): void {
  for (const name of ['getShaderParameter', 'getProgramParameter']) {
    wrapMethod(
      prototype,
      name,
      (inner) =>
        function (...args) {
          return args[1] === COMPLETION_STATUS_KHR || inner.apply(this, args);
        },
    );
  }
}

function watchFences(prototype: object, watcher: Watcher): void {
  wrapMethod(
    prototype,
    'fenceSync',
    (inner) =>
      function (...args) {
        const gl = this as Gl;
        const sync = inner.apply(gl, args) as WebGLSync | null;
        if (sync)
          watcher.watch(gl, () => gl.isSync(sync) && gl.getSyncParameter(sync, gl.SYNC_STATUS) === gl.UNSIGNALED);
        return sync;
      },
  );
}

/** Gives the context and query methods behind a context or timer extension, if it is a known one. */
type Owner = (receiver: unknown) => { gl: Gl; queries: Queries } | undefined;

function watchEnds(prototype: object, name: string, ownerOf: Owner, watcher: Watcher): void {
  wrapMethod(
    prototype,
    name,
    (inner) =>
      function (...args) {
        const owner = ownerOf(this);
        const target = args[0] as number;
        const query = watcher.unobserved(() => owner?.queries.current(target));
        inner.apply(this, args);
        if (owner && query) watcher.watchQuery(owner.gl, owner.queries, target, query);
      },
  );
}

function watchTimestamps(prototype: object, ownerOf: Owner, watcher: Watcher): void {
  wrapMethod(
    prototype,
    'queryCounterEXT',
    (inner) =>
      function (...args) {
        inner.apply(this, args);
        const owner = ownerOf(this);
        if (owner) watcher.watchQuery(owner.gl, owner.queries, args[1] as number, args[0] as WebGLQuery);
      },
  );
}

function watchTimerExtensions(contextPrototype: object, watcher: Watcher): void {
  const owners = new WeakMap<object, ReturnType<Owner>>();
  const ownerOf: Owner = (extension) => owners.get(extension as object);
  let isWrapped = false;
  wrapMethod(
    contextPrototype,
    'getExtension',
    (inner) =>
      function (...args) {
        const gl = this as Gl;
        const extension = inner.apply(gl, args) as TimerExtension | null;
        if (!extension || !('queryCounterEXT' in extension)) return extension;
        owners.set(extension, {
          gl,
          queries: 'endQueryEXT' in extension ? extensionQueries(extension) : coreQueries(gl),
        });
        if (!isWrapped) {
          isWrapped = true;
          watchEnds(Object.getPrototypeOf(extension), 'endQueryEXT', ownerOf, watcher);
          watchTimestamps(Object.getPrototypeOf(extension), ownerOf, watcher);
        }
        return extension;
      },
  );
}

/**
 * Makes WebGL polling repeatable. A compile is always reported done, and each fence or ended query is handed to
 * `track` until its result is in, so that a driver which waits between frames lets the page's next poll succeed.
 * Install it after the spies, so that they never see the polls that it answers.
 */
export function installCompletion(track: Track, unobserved: Unobserved): void {
  const watcher = new Watcher(track, unobserved);
  for (const name of ['WebGLRenderingContext', 'WebGL2RenderingContext']) {
    const prototype = prototypeOf(name);
    if (!prototype) continue;
    answerCompilePolls(prototype);
    watchFences(prototype, watcher);
    watchEnds(prototype, 'endQuery', (gl) => ({ gl: gl as Gl, queries: coreQueries(gl as Gl) }), watcher);
    watchTimerExtensions(prototype, watcher);
  }
}
