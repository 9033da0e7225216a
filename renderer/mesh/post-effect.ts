import { linkProgram } from '../common/link.js';
import type { Batcher, BatcherHost } from './batcher.js';
import { RenderTarget } from './render-target.js';

const VERTEX = `
out vec2 vUv;
void main() {
  vUv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(vUv * 2.0 - 1.0, 0.0, 1.0);
}`;

const fragmentAround = (effect: string) => `
uniform sampler2D source;
uniform vec4 parameters;
in vec2 vUv;
out vec4 fragment;
#line 1
${effect}
void main() {
  fragment = effect(vUv);
}`;

/** A fragment shader over everything drawn inside `Renderer.withEffect`. */
export class PostEffect {
  /** The shader's `uniform vec4 parameters`. Write to it at any time. */
  readonly parameters = new Float32Array(4);
  readonly #host: BatcherHost;
  readonly #program: WebGLProgram;
  readonly #parametersAt: WebGLUniformLocation | null;
  readonly #batcher: Batcher;
  #source: RenderTarget | undefined;
  #open = false;
  #disposed = false;

  /** `effect` is GLSL ES 3.00 that defines `vec4 effect(vec2 uv)`. It reads `source`, and both are premultiplied. */
  constructor(host: BatcherHost, effect: string) {
    const { gl } = host;
    this.#host = host;
    this.#program = linkProgram(gl, 'post effect', VERTEX, fragmentAround(effect));
    this.#parametersAt = gl.getUniformLocation(this.#program, 'parameters');
    this.#batcher = {
      bind: () => {
        gl.useProgram(this.#program);
        gl.bindVertexArray(null);
      },
    };
  }

  /** For the renderer: the target that collects the effect's input, as large as the current one. */
  open(): RenderTarget {
    if (this.#disposed) throw new Error('This post effect was disposed. Make a new one, or stop drawing with it.');
    if (this.#open) throw new Error('A post effect cannot be nested in itself. Make a second PostEffect.');
    const { width, height } = this.#host;
    if (this.#source?.width !== width || this.#source.height !== height) {
      this.#source?.dispose();
      this.#source = new RenderTarget(this.#host, width, height);
    }
    this.#open = true;
    return this.#source;
  }

  /** For the renderer: blends the shaded input over the current target. */
  close(): void {
    const { gl } = this.#host;
    this.#open = false;
    this.#host.use(this.#batcher);
    gl.bindTexture(gl.TEXTURE_2D, this.#source?.handle ?? null);
    if (this.#parametersAt) gl.uniform4fv(this.#parametersAt, this.parameters);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#source?.dispose();
    this.#host.gl.deleteProgram(this.#program);
    this.#disposed = true;
  }
}
