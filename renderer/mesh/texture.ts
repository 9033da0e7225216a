import type { BatcherHost } from './batcher.js';

export interface TextureOptions {
  /** Default: `'linear'`. */
  filter?: 'linear' | 'nearest';
  /** Default: `'clamp'`. */
  wrap?: 'clamp' | 'repeat';
}

/** What a mesh or a quad can show: a `Texture` or a `RenderTarget`. Its alpha is premultiplied. */
export interface Sampled {
  readonly handle: WebGLTexture;
  /** GL stores what it renders with the bottom row first, and images with the top row first. */
  readonly bottomUp: boolean;
  readonly disposed: boolean;
}

/** Leaves the new texture bound, with no storage. */
export function createTexture(gl: WebGL2RenderingContext, { filter, wrap }: TextureOptions = {}): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, name, filter === 'nearest' ? gl.NEAREST : gl.LINEAR);
  }
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
    gl.texParameteri(gl.TEXTURE_2D, name, wrap === 'repeat' ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  }
  return texture;
}

/** GL would only log these two mistakes, and draw with the wrong texture or not at all. */
export function checkSampled(host: BatcherHost, texture: Sampled): void {
  if (texture.disposed) throw new Error('This texture was disposed. Make a new one, or stop drawing with it.');
  if (texture === host.target) {
    throw new Error('A render target cannot be drawn into itself. Call setTarget with another target first.');
  }
}

export class Texture implements Sampled {
  readonly handle: WebGLTexture;
  readonly bottomUp = false;
  readonly #host: BatcherHost;
  #disposed = false;

  constructor(host: BatcherHost, source: TexImageSource, options?: TextureOptions) {
    this.#host = host;
    host.use(null);
    this.handle = createTexture(host.gl, options);
    try {
      this.update(source);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /** Replaces the picture. What was drawn before this call keeps the old one. */
  update(source: TexImageSource): void {
    const { gl } = this.#host;
    checkSampled(this.#host, this);
    this.#host.use(null);
    gl.bindTexture(gl.TEXTURE_2D, this.handle);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    try {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
    } finally {
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    }
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#host.use(null);
    this.#host.gl.deleteTexture(this.handle);
    this.#disposed = true;
  }
}

/** Stands in where there is no texture, so that one shader serves both. */
export function whiteTexture(host: BatcherHost): Texture {
  return new Texture(host, new ImageData(new Uint8ClampedArray(4).fill(255), 1));
}
