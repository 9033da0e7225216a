import type { BatcherHost } from './batcher.js';

export interface GeometryData {
  /** x, y and z for each vertex. */
  positions: ArrayLike<number>;
  /** x, y and z for each vertex. Without them the mesh is unlit. */
  normals?: ArrayLike<number>;
  /** u and v for each vertex, from the top left of the texture. */
  uvs?: ArrayLike<number>;
  /** Three vertices for each triangle, counter-clockwise from the front. */
  indices: ArrayLike<number>;
}

/** In the order of their locations in the mesh shader. */
const ATTRIBUTES = [
  ['positions', 3],
  ['normals', 3],
  ['uvs', 2],
] as const;
const FLOATS_PER_VERTEX = 8;
/** WebGL2 reads the index 65,535 in a 16-bit buffer as "restart the primitive". */
const MAX_SHORT_VERTICES = 0xffff;

function interleave(data: GeometryData, vertexCount: number): Float32Array {
  const vertices = new Float32Array(vertexCount * FLOATS_PER_VERTEX);
  let offset = 0;
  for (const [name, size] of ATTRIBUTES) {
    const values = data[name] ?? [];
    if (data[name] && values.length !== vertexCount * size) {
      throw new RangeError(`${name} has ${values.length} numbers. Give ${size} for each of ${vertexCount} vertices.`);
    }
    for (let at = 0; at < values.length; at++) {
      vertices[Math.floor(at / size) * FLOATS_PER_VERTEX + offset + (at % size)] = values[at] ?? 0;
    }
    offset += size;
  }
  return vertices;
}

function packIndices(indices: ArrayLike<number>, vertexCount: number): Uint16Array | Uint32Array {
  if (indices.length % 3 !== 0)
    throw new RangeError(`indices has ${indices.length} numbers. Give 3 for each triangle.`);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at] ?? Number.NaN;
    if (!Number.isInteger(index) || index < 0 || index >= vertexCount) {
      throw new RangeError(`indices[${at}] is ${index}. Use a whole number from 0 to ${vertexCount - 1}.`);
    }
  }
  return vertexCount > MAX_SHORT_VERTICES ? new Uint32Array(indices) : new Uint16Array(indices);
}

/** Triangles, uploaded once and shared by any number of meshes. */
export class Geometry {
  readonly vertexArray: WebGLVertexArrayObject;
  readonly indexCount: number;
  readonly indexType: GLenum;
  readonly #host: BatcherHost;
  readonly #buffers: WebGLBuffer[] = [];
  #disposed = false;

  constructor(host: BatcherHost, data: GeometryData) {
    const { gl } = host;
    const vertexCount = Math.floor(data.positions.length / 3);
    const vertices = interleave(data, vertexCount);
    const indices = packIndices(data.indices, vertexCount);
    this.#host = host;
    this.indexCount = indices.length;
    this.indexType = indices instanceof Uint32Array ? gl.UNSIGNED_INT : gl.UNSIGNED_SHORT;

    host.use(null);
    this.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(this.vertexArray);
    this.#upload(gl.ELEMENT_ARRAY_BUFFER, indices);
    this.#upload(gl.ARRAY_BUFFER, vertices);
    let offset = 0;
    for (const [location, [, size]] of ATTRIBUTES.entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, FLOATS_PER_VERTEX * 4, offset * 4);
      offset += size;
    }
    gl.bindVertexArray(null);
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  dispose(): void {
    if (this.#disposed) return;
    const { gl } = this.#host;
    gl.deleteVertexArray(this.vertexArray);
    for (const buffer of this.#buffers) gl.deleteBuffer(buffer);
    this.#disposed = true;
  }

  #upload(target: GLenum, data: ArrayBufferView): void {
    const { gl } = this.#host;
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    this.#buffers.push(buffer);
  }
}
