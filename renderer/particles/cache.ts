import { BYTES_PER_PARTICLE, FLOATS_PER_PARTICLE, setAttributes } from './layout.js';

export type SystemId = string | number;

/** One system's GPU objects. They stay valid until the system is released or acquired in another shape. */
export interface ParticleBuffers {
  readonly vertexArray: WebGLVertexArrayObject;
  readonly instances: WebGLBuffer;
  readonly corners: WebGLBuffer;
  readonly capacity: number;
}

/** WebGL takes buffer sizes that fit a signed 32-bit integer. */
const MAX_CAPACITY = Math.floor((2 ** 31 - 1) / BYTES_PER_PARTICLE);
/** Asking whether an allocation succeeded waits for the GPU process, so only large ones are worth the stall. */
const CHECKED_BYTES = 16 * 2 ** 20;

/** Keeps a vertex array and an instance buffer for each particle system of one GL context. */
export class ParticleCache {
  readonly #gl: WebGL2RenderingContext;
  readonly #systems = new Map<SystemId, ParticleBuffers>();
  #disposed = false;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** How many systems hold GPU objects. */
  get size(): number {
    return this.#systems.size;
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /**
   * Returns the system's objects, made anew on first use and when `capacity` or `corners` changed. It never throws:
   * with no capacity, when GL refuses, and after `dispose`, it returns null and keeps nothing for the system.
   */
  acquire(id: SystemId, capacity: number, corners: WebGLBuffer): ParticleBuffers | null {
    const known = this.#systems.get(id);
    if (known && known.capacity === capacity && known.corners === corners) return known;
    this.release(id);
    if (this.#disposed || !Number.isInteger(capacity) || capacity < 1 || capacity > MAX_CAPACITY) return null;
    const created = this.#create(capacity, corners);
    if (created) this.#systems.set(id, created);
    return created;
  }

  /** Sends the first `live` particles of `data`. Returns false, with no GL call, when there is nothing to draw. */
  upload(id: SystemId, data: Float32Array, live: number): boolean {
    const buffers = this.#systems.get(id);
    // To bufferSubData, a length of 0 means all of the array.
    if (!buffers || live === 0) return false;
    const most = Math.min(buffers.capacity, Math.floor(data.length / FLOATS_PER_PARTICLE));
    if (!Number.isInteger(live) || live < 0 || live > most) {
      throw new RangeError(
        `Particle system ${id} has ${live} live particles. Its capacity and data allow a whole number from 0 to ${most}.`,
      );
    }
    const gl = this.#gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers.instances);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, data, 0, live * FLOATS_PER_PARTICLE);
    return true;
  }

  /** Deletes a removed system's objects, which nothing else does before `dispose`. Returns whether it had any. */
  release(id: SystemId): boolean {
    const buffers = this.#systems.get(id);
    if (!buffers) return false;
    this.#gl.deleteVertexArray(buffers.vertexArray);
    this.#gl.deleteBuffer(buffers.instances);
    return this.#systems.delete(id);
  }

  /** Drops every record with no GL call. For a lost context, whose objects are gone already. */
  forget(): void {
    this.#systems.clear();
  }

  /** Deletes every system's objects. Corner buffers stay the caller's. */
  dispose(): void {
    for (const id of this.#systems.keys()) this.release(id);
    this.#disposed = true;
  }

  #create(capacity: number, corners: WebGLBuffer): ParticleBuffers | null {
    const gl = this.#gl;
    // A lost context hands out objects that look real and never work.
    if (gl.isContextLost() || !(corners instanceof WebGLBuffer)) return null;
    const vertexArray: WebGLVertexArrayObject | null = gl.createVertexArray();
    const instances: WebGLBuffer | null = gl.createBuffer();
    if (vertexArray && instances) {
      const bytes = capacity * BYTES_PER_PARTICLE;
      gl.bindVertexArray(vertexArray);
      setAttributes(gl, corners, instances);
      gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.DYNAMIC_DRAW);
      gl.bindVertexArray(null);
      if (bytes < CHECKED_BYTES || gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE) === bytes) {
        return { vertexArray, instances, corners, capacity };
      }
    }
    gl.deleteVertexArray(vertexArray);
    gl.deleteBuffer(instances);
    return null;
  }
}
