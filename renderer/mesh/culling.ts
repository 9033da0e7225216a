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
