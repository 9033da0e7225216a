import { linkProgram } from '../common/link.js';

export interface ParticleView {
  /** World to camera, and camera to clip space: 16 numbers each, column by column. */
  view: Float32Array | number[];
  projection: Float32Array | number[];
  /** Particles add their light, in place of covering what is behind them. Default: false. */
  additive?: boolean;
}

const VERTEX = `
layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 positionAndSize;
layout(location = 2) in vec4 color;
uniform mat4 view, projection;
uniform bool additive;
out vec2 vCorner;
flat out vec4 vColor;
void main() {
  vec4 centre = view * vec4(positionAndSize.xyz, 1.0);
  vCorner = corner;
  // Premultiplied colour with no alpha only adds, so one blend function serves both modes.
  vColor = vec4(color.rgb * color.a, additive ? 0.0 : color.a);
  gl_Position = projection * (centre + vec4(corner * positionAndSize.w * 0.5, 0.0, 0.0));
}`;

const FRAGMENT = `
in vec2 vCorner;
flat in vec4 vColor;
out vec4 fragment;
void main() {
  float falloff = max(1.0 - dot(vCorner, vCorner), 0.0);
  fragment = vColor * falloff * falloff;
}`;

/** Shades each particle as a soft disc that faces the camera. */
export class ParticleProgram {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #view: WebGLUniformLocation | null;
  readonly #projection: WebGLUniformLocation | null;
  readonly #additive: WebGLUniformLocation | null;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#program = linkProgram(gl, 'particle', VERTEX, FRAGMENT);
    this.#view = gl.getUniformLocation(this.#program, 'view');
    this.#projection = gl.getUniformLocation(this.#program, 'projection');
    this.#additive = gl.getUniformLocation(this.#program, 'additive');
  }

  use({ view, projection, additive = false }: ParticleView): void {
    const gl = this.#gl;
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.useProgram(this.#program);
    gl.uniformMatrix4fv(this.#view, false, view);
    gl.uniformMatrix4fv(this.#projection, false, projection);
    gl.uniform1i(this.#additive, Number(additive));
  }

  dispose(): void {
    this.#gl.deleteProgram(this.#program);
  }
}
