import { isMirrored } from '../common/mirroring.js';
import type { Batcher, BatcherHost, Color } from './batcher.js';
import { Culling } from './culling.js';
import { MeshBatcher, type MeshDrawer } from './mesh-batcher.js';
import type { Mesh } from './mesh-program.js';
import type { PostEffect } from './post-effect.js';
import { type Quad, QuadBatcher } from './quad-batcher.js';
import type { RenderTarget } from './render-target.js';

export interface RendererOptions {
  /** Makes a batcher to draw meshes in place of the built-in one. */
  meshBatcher?: (host: BatcherHost) => MeshDrawer;
}

const TRANSPARENT: Color = [0, 0, 0, 0];

/** Switches between batchers and targets, and announces passes. A frame is `clear`, any draws, then `flush`. */
export class Renderer implements BatcherHost {
  readonly gl: WebGL2RenderingContext;
  readonly meshes: MeshDrawer;
  readonly #quads: QuadBatcher;
  readonly #culling: Culling;
  readonly #passListeners = new Set<() => void>();
  #batcher: Batcher | null = null;
  #target: RenderTarget | null = null;
  #width = 0;
  #height = 0;
  #disposed = false;

  constructor(gl: WebGL2RenderingContext, { meshBatcher = (host) => new MeshBatcher(host) }: RendererOptions = {}) {
    if (gl.getContextAttributes()?.depth === false) {
      throw new Error("This context has no depth buffer. Leave `depth: false` out of getContext('webgl2').");
    }
    this.gl = gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.activeTexture(gl.TEXTURE0);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.disable(gl.DEPTH_TEST);
    gl.depthMask(false);
    gl.clearDepth(1);
    this.#culling = new Culling(gl);
    this.#fitViewport();
    this.#quads = new QuadBatcher(this);
    this.meshes = meshBatcher(this);
  }

  get target(): RenderTarget | null {
    return this.#target;
  }

  get width(): number {
    return this.#width;
  }

  get height(): number {
    return this.#height;
  }

  onPass(listener: () => void): () => void {
    this.#passListeners.add(listener);
    return () => this.#passListeners.delete(listener);
  }

  use(batcher: Batcher | null): void {
    if (batcher === this.#batcher) return;
    this.#checkAlive();
    this.flush();
    this.#batcher?.unbind?.();
    this.#culling.set(false, false);
    this.#batcher = batcher;
    batcher?.bind();
  }

  /** Sends later draws to a render target, or with null to the screen. That target's pass goes on where it stopped. */
  setTarget(target: RenderTarget | null): void {
    if (target?.disposed) throw new Error('This render target was disposed. Make a new one, or stop drawing into it.');
    if (target === this.#target) return;
    this.flush();
    this.#target = target;
    this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, target?.framebuffer ?? null);
    this.#fitViewport();
  }

  /** Fills the current target with a colour, and begins a new pass on it. */
  clear([red, green, blue, alpha]: Color = TRANSPARENT): void {
    this.#checkAlive();
    this.flush();
    this.#fitViewport();
    this.gl.clearBufferfv(this.gl.COLOR, 0, [red * alpha, green * alpha, blue * alpha, alpha]);
    this.#announcePass();
  }

  drawMesh(mesh: Mesh): void {
    this.use(this.meshes);
    this.#culling.set(mesh.cullBackFaces ?? true, isMirrored(mesh.transform));
    this.meshes.draw(mesh);
  }

  drawQuad(quad: Quad): void {
    this.use(this.#quads);
    this.#quads.add(quad);
  }

  /** Runs `draw` offscreen, blends its result through `effect` over the current target, and begins a new pass there. */
  withEffect(effect: PostEffect, draw: () => void): void {
    const outer = this.#target;
    this.setTarget(effect.open());
    try {
      this.clear();
      draw();
    } finally {
      this.setTarget(outer);
      effect.close();
      this.#announcePass();
    }
  }

  /** Draws what is queued. The batcher stays bound, so that the next frame need not set its state again. */
  flush(): void {
    this.#batcher?.flush?.();
  }

  /** Frees the batchers. Geometry, textures, render targets and effects are their maker's to dispose. */
  dispose(): void {
    if (this.#disposed) return;
    this.use(null);
    this.setTarget(null);
    this.gl.useProgram(null);
    this.meshes.dispose();
    this.#quads.dispose();
    this.#passListeners.clear();
    this.#disposed = true;
  }

  #checkAlive(): void {
    if (this.#disposed) throw new Error('This renderer was disposed. Make a new Renderer to draw again.');
  }

  #announcePass(): void {
    for (const listener of this.#passListeners) listener();
  }

  #fitViewport(): void {
    // A lost context reports a size of 0, and frames must run on harmlessly until the application notices.
    const width = this.#target?.width ?? Math.max(this.gl.drawingBufferWidth, 1);
    const height = this.#target?.height ?? Math.max(this.gl.drawingBufferHeight, 1);
    if (width === this.#width && height === this.#height) return;
    this.#width = width;
    this.#height = height;
    this.gl.viewport(0, 0, width, height);
  }
}
