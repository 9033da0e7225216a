import { ParticleCache, type SystemId } from './cache.js';
import { CORNERS_PER_PARTICLE, createCornerBuffer, FLOATS_PER_PARTICLE } from './layout.js';
import { ParticleProgram, type ParticleView } from './program.js';

export interface ParticleSystem {
  id: SystemId;
  /** Eight numbers a particle, the live ones first. Its length sets the system's capacity. */
  data: Float32Array;
  live: number;
}

/** Draws particle systems through one cache, and carries on when its context is lost and restored. */
export class ParticleRenderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #listening = new AbortController();
  #cache: ParticleCache;
  #shared: { program: ParticleProgram; corners: WebGLBuffer } | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#cache = new ParticleCache(gl);
    const onLost = (event: Event) => {
      // Without this the browser never restores the context.
      event.preventDefault();
      this.#cache.forget();
      this.#shared = undefined;
    };
    const onRestored = () => {
      // An earlier listener may have drawn already, and what it made is live.
      this.#cache.dispose();
      this.#cache = new ParticleCache(gl);
    };
    const { signal } = this.#listening;
    gl.canvas.addEventListener('webglcontextlost', onLost, { signal });
    gl.canvas.addEventListener('webglcontextrestored', onRestored, { signal });
  }

  /** The context's cache. A restored context has a new one, so do not hold on to it. */
  get cache(): ParticleCache {
    return this.#cache;
  }

  /** Draws each system that has live particles, in order, with one call each. Returns how many it drew. */
  draw(systems: Iterable<ParticleSystem>, view: ParticleView): number {
    const gl = this.#gl;
    const cache = this.#cache;
    if (cache.disposed) throw new Error('This particle renderer was disposed. Make a new one to draw again.');
    let drawn = 0;
    try {
      for (const { id, data, live } of systems) {
        if (live === 0) continue;
        if (drawn === 0 && gl.isContextLost()) break;
        if (!this.#shared) this.#shared = { program: new ParticleProgram(gl), corners: createCornerBuffer(gl) };
        const buffers = cache.acquire(id, Math.floor(data.length / FLOATS_PER_PARTICLE), this.#shared.corners);
        if (!buffers || !cache.upload(id, data, live)) continue;
        if (drawn === 0) this.#shared.program.use(view);
        gl.bindVertexArray(buffers.vertexArray);
        gl.drawArraysInstanced(gl.TRIANGLES, 0, CORNERS_PER_PARTICLE, live);
        drawn++;
      }
    } finally {
      // Other code that sets attributes would otherwise change the last system's vertex array for good.
      if (drawn > 0) gl.bindVertexArray(null);
    }
    return drawn;
  }

  /** Frees a removed system's GPU objects. Returns whether it had any. */
  release(id: SystemId): boolean {
    return this.#cache.release(id);
  }

  dispose(): void {
    this.#listening.abort();
    this.#cache.dispose();
    if (!this.#shared) return;
    this.#shared.program.dispose();
    this.#gl.deleteBuffer(this.#shared.corners);
    this.#shared = undefined;
  }
}
