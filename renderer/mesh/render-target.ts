import type { BatcherHost } from './batcher.js';
import { createTexture, type Sampled, type TextureOptions } from './texture.js';

/** An offscreen colour and depth buffer. Draw into it with `setTarget`, then use it as a texture. */
export class RenderTarget implements Sampled {
  readonly width: number;
  readonly height: number;
  readonly handle: WebGLTexture;
  readonly framebuffer: WebGLFramebuffer;
  readonly bottomUp = true;
  readonly #host: BatcherHost;
  readonly #depth: WebGLRenderbuffer;
  #disposed = false;

  constructor(host: BatcherHost, width: number, height: number, options?: TextureOptions) {
    const { gl } = host;
    const limit = gl.isContextLost()
      ? Infinity
      : Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
    if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= limit)) {
      throw new RangeError(`A render target cannot be ${width} × ${height}. Use whole numbers from 1 to ${limit}.`);
    }
    this.#host = host;
    this.width = width;
    this.height = height;

    host.use(null);
    this.handle = createTexture(gl, options);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, width, height);
    this.#depth = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, this.#depth);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, width, height);
    this.framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.handle, 0);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, this.#depth);
    gl.bindFramebuffer(gl.FRAMEBUFFER, host.target?.framebuffer ?? null);
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  dispose(): void {
    if (this.#disposed) return;
    if (this.#host.target === this) {
      throw new Error('This render target is being drawn into. Call setTarget(null) before disposing it.');
    }
    const { gl } = this.#host;
    this.#host.use(null);
    gl.deleteFramebuffer(this.framebuffer);
    gl.deleteRenderbuffer(this.#depth);
    gl.deleteTexture(this.handle);
    this.#disposed = true;
  }
}
