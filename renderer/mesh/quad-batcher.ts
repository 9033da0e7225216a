import { linkProgram } from '../common/link.js';
import { type Batcher, type BatcherHost, type Color, WHITE } from './batcher.js';
import { checkSampled, type Sampled, type Texture, whiteTexture } from './texture.js';

/** A rectangle in pixels, from the top left of the target. */
export interface Quad {
  x: number;
  y: number;
  width: number;
  height: number;
  /** Clockwise about the centre, in radians. */
  rotation?: number;
  /** Multiplies the texture. Default: white. */
  color?: Color;
  texture?: Sampled;
  /** The part of the texture to show: left, top, right and bottom, from 0 to 1. Default: all of it. */
  region?: readonly [number, number, number, number];
}

const VERTEX = `
layout(location = 0) in vec4 positionAndUv;
layout(location = 1) in vec4 color;
out vec2 vUv;
out vec4 vColor;
void main() {
  vUv = positionAndUv.zw;
  vColor = vec4(color.rgb * color.a, color.a);
  gl_Position = vec4(positionAndUv.xy, 0.0, 1.0);
}`;

const FRAGMENT = `
uniform sampler2D map;
in vec2 vUv;
in vec4 vColor;
out vec4 fragment;
void main() {
  fragment = texture(map, vUv) * vColor;
}`;

const QUADS_PER_DRAW = 1024;
const FLOATS_PER_VERTEX = 8;
const FLOATS_PER_QUAD = 4 * FLOATS_PER_VERTEX;
const WHOLE = [0, 0, 1, 1] as const;

/** Queues quads, and draws each run that shares a texture at once. It draws in the 2D defaults. */
export class QuadBatcher implements Batcher {
  readonly #host: BatcherHost;
  readonly #program: WebGLProgram;
  readonly #vertexArray: WebGLVertexArrayObject;
  readonly #vertexBuffer: WebGLBuffer;
  readonly #indexBuffer: WebGLBuffer;
  readonly #white: Texture;
  readonly #vertices = new Float32Array(QUADS_PER_DRAW * FLOATS_PER_QUAD);
  #count = 0;
  #texture: Sampled | undefined;

  constructor(host: BatcherHost) {
    const { gl } = host;
    this.#host = host;
    this.#program = linkProgram(gl, 'quad', VERTEX, FRAGMENT);
    this.#white = whiteTexture(host);
    this.#vertexArray = gl.createVertexArray();
    this.#vertexBuffer = gl.createBuffer();
    this.#indexBuffer = gl.createBuffer();

    const indices = Array.from({ length: QUADS_PER_DRAW }, (_, quad) => [0, 2, 1, 1, 2, 3].map((at) => quad * 4 + at));
    gl.bindVertexArray(this.#vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#indexBuffer);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices.flat()), gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertexBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, this.#vertices.byteLength, gl.DYNAMIC_DRAW);
    for (const location of [0, 1]) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 4, gl.FLOAT, false, FLOATS_PER_VERTEX * 4, location * 16);
    }
    gl.bindVertexArray(null);
  }

  bind(): void {
    const { gl } = this.#host;
    gl.useProgram(this.#program);
    gl.bindVertexArray(this.#vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertexBuffer);
    this.#texture = undefined;
  }

  add({ x, y, width, height, rotation = 0, color = WHITE, texture = this.#white, region = WHOLE }: Quad): void {
    const host = this.#host;
    checkSampled(host, texture);
    if (texture !== this.#texture) {
      this.flush();
      host.gl.bindTexture(host.gl.TEXTURE_2D, texture.handle);
      this.#texture = texture;
    }
    if (this.#count === QUADS_PER_DRAW) this.flush();

    const vertices = this.#vertices;
    const cos = Math.cos(rotation);
    const sin = Math.sin(rotation);
    for (let corner = 0; corner < 4; corner++) {
      const right = corner & 1;
      const lower = corner >> 1;
      const dx = (right - 0.5) * width;
      const dy = (lower - 0.5) * height;
      const v = lower ? region[3] : region[1];
      const at = this.#count * FLOATS_PER_QUAD + corner * FLOATS_PER_VERTEX;
      vertices[at] = ((x + width / 2 + dx * cos - dy * sin) * 2) / host.width - 1;
      vertices[at + 1] = 1 - ((y + height / 2 + dx * sin + dy * cos) * 2) / host.height;
      vertices[at + 2] = right ? region[2] : region[0];
      vertices[at + 3] = texture.bottomUp ? 1 - v : v;
      vertices.set(color, at + 4);
    }
    this.#count++;
  }

  flush(): void {
    if (this.#count === 0) return;
    const { gl } = this.#host;
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, this.#vertices, 0, this.#count * FLOATS_PER_QUAD);
    gl.drawElements(gl.TRIANGLES, this.#count * 6, gl.UNSIGNED_SHORT, 0);
    this.#count = 0;
  }

  dispose(): void {
    const { gl } = this.#host;
    this.#white.dispose();
    gl.deleteVertexArray(this.#vertexArray);
    gl.deleteBuffer(this.#vertexBuffer);
    gl.deleteBuffer(this.#indexBuffer);
    gl.deleteProgram(this.#program);
  }
}
