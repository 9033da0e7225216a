/** Back-face culling, with a GL call only where it changes. */
export class Culling {
  readonly #gl: WebGL2RenderingContext;
  #enabled = false;
  #mirrored = false;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    gl.disable(gl.CULL_FACE);
    gl.cullFace(gl.BACK);
    gl.frontFace(gl.CCW);
  }

  set(enabled: boolean, mirrored: boolean): void {
    const gl = this.#gl;
    if (enabled && !this.#enabled) gl.enable(gl.CULL_FACE);
    if (!enabled && this.#enabled) gl.disable(gl.CULL_FACE);
    if (mirrored !== this.#mirrored) gl.frontFace(mirrored ? gl.CW : gl.CCW);
    this.#enabled = enabled;
    this.#mirrored = mirrored;
  }
}

/** A transform with a negative determinant reverses the winding of every triangle. */
export function isMirrored(matrix: ArrayLike<number>): boolean {
  const { 0: a = 0, 1: b = 0, 2: c = 0, 4: d = 0, 5: e = 0, 6: f = 0, 8: g = 0, 9: h = 0, 10: i = 0 } = matrix;
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}
