import type { RenderTarget } from './render-target.js';

/** Red, green, blue and alpha, from 0 to 1, not premultiplied. */
export type Color = readonly [number, number, number, number];

export const WHITE: Color = [1, 1, 1, 1];

/** Draws one kind of thing. One batcher is bound at a time, and it owns the GL state until it is unbound. */
export interface Batcher {
  /** Finds the 2D defaults: premultiplied blending, no depth test, no depth writes. */
  bind(): void;
  /** Draws whatever is queued. */
  flush?(): void;
  /** Must leave the 2D defaults. */
  unbind?(): void;
}

/** What batchers and resources see of the renderer. */
export interface BatcherHost {
  readonly gl: WebGL2RenderingContext;
  /** Where draws go; null is the screen. */
  readonly target: RenderTarget | null;
  /** The size of that target, in pixels. */
  readonly width: number;
  readonly height: number;
  /** Calls `listener` whenever a new pass begins on `target`. Returns the function that stops it. */
  onPass(listener: () => void): () => void;
  /** Flushes and unbinds the current batcher, and binds this one. With null, other code may change bindings. */
  use(batcher: Batcher | null): void;
}
