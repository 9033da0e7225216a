import { unobserved } from '../../../../page/hooks/observation.js';
import { lookUp, patch } from '../../../../page/hooks/patch.js';
import type { Contexts, Gl } from './context.js';
import type { Overrides } from './overrides.js';

const WEBGL2 = 'WebGL2RenderingContext.prototype';
const ANY_SAMPLES = [0x8c2f, 0x8d6a];

/**
 * Keeps the meter's draws out of the page's occlusion queries. A query cannot be paused, so it is ended and continued
 * in another, and the page is given the answer of them all.
 */
export class OcclusionQueries {
  readonly #continuations = new WeakMap<WebGLQuery, WebGLQuery[]>();
  readonly #continued = new WeakMap<WebGLQuery, WebGLQuery>();
  /** Beneath the probe's hook, which would wait for each piece. */
  readonly #endQuery = lookUp(WEBGL2)?.endQuery as Gl['endQuery'];

  constructor(contexts: Contexts) {
    const [continuations, continued] = [this.#continuations, this.#continued];
    const forget = (gl: Gl, query: WebGLQuery) => {
      for (const each of continuations.get(query) ?? []) gl.deleteQuery(each);
      continuations.delete(query);
    };
    contexts.on('beginQuery', ({ gl }, [, query]: [number, WebGLQuery]) => forget(gl, query));
    contexts.on('deleteQuery', ({ gl }, [query]: [WebGLQuery]) => forget(gl, query));
    patch<Gl, [WebGLQuery, number], unknown>(
      WEBGL2,
      'getQueryParameter',
      (original) =>
        function (...args) {
          const [query, name] = args;
          const own = original.apply(this, args);
          const rest = unobserved(() =>
            (continuations.get(query) ?? []).map((each) => original.call(this, each, name)),
          );
          return rest.reduce((a, b) => (name === this.QUERY_RESULT ? a || b : a && b), own);
        },
    );
    patch<Gl, unknown[], WebGLQuery>(
      WEBGL2,
      'getQuery',
      (original) =>
        function (...args) {
          const query = original.apply(this, args);
          return continued.get(query) ?? query;
        },
    );
  }

  /** Until the overrides are undone. */
  pause(gl: Gl, state: Overrides): void {
    for (const target of 'getQuery' in gl ? ANY_SAMPLES : []) {
      const query = gl.getQuery(target, gl.CURRENT_QUERY);
      if (!query) continue;
      this.#endQuery.call(gl, target);
      state.afterwards(() => {
        const next = gl.createQuery();
        gl.beginQuery(target, next);
        this.#continued.set(next, query);
        this.#continuations.set(query, [...(this.#continuations.get(query) ?? []), next]);
      });
    }
  }
}
