import type { PixelDemand } from '../../graphics/pixel-demand.js';
import type { Canvas } from '../../graphics/surfaces.js';

export const FRESH = Number.POSITIVE_INFINITY;
export const FOR_EVER = Number.POSITIVE_INFINITY;

/** What one image holds: a canvas, a renderbuffer, or one level, layer and aspect of a texture. */
export class Contents {
  /** The first frame with a skipped draw that would have changed it. Correctness rests on this alone; the rest is forecast. */
  staleSince = FRESH;
  /** A canvas is on show in the frames in which nothing draws to it. */
  readonly isShown: boolean;
  /** Whether it has been drawn to since it was last cleared. */
  holdsDraws = false;
  drawnIn = -1;
  /** The frames between its last two drawings, and the shorter of its last two such gaps. */
  gap = 1;
  period = 1;
  /** In how many frames it has been drawn since a later frame last used what an earlier one had left in it. */
  drawings = 0;
  /** Draws to it are real up to this frame. */
  keptUntil = -1;
  /** The images of the same frame that its last drawing was made from. */
  readonly sources = new Set<Contents>();

  constructor(isShown = false) {
    this.isShown = isShown;
  }

  /** All of it was cleared or overwritten. */
  reset(): void {
    this.staleSince = FRESH;
    this.holdsDraws = false;
  }

  /** Has it drawn up to a frame, with all that it is made from. */
  keep(until: number): void {
    if (this.keptUntil >= until) return;
    this.keptUntil = until;
    for (const source of this.sources) source.keep(until);
  }

  /** A later frame uses it. That will probably happen to its next drawing too, which then needs real sources. */
  carryInto(frame: number): void {
    if (this.drawings === 0) return;
    this.drawings = 0;
    for (const source of this.sources) source.keep(frame + 2 * this.period);
  }
}

/** Pixels leave the images that are followed. A page that has read them once will probably do so again. */
export function readOut(images: readonly Contents[], pixels: PixelDemand, isByPage: boolean): void {
  for (const image of images) {
    pixels.miss(image.staleSince, isByPage ? FOR_EVER : pixels.frame);
    if (isByPage) image.keep(FOR_EVER);
  }
}

export function canvasContents(canvas: Canvas, pixels: PixelDemand): Contents {
  const known = pixels.canvases.get(canvas);
  if (known instanceof Contents) return known;
  const contents = new Contents(true);
  pixels.canvases.set(canvas, contents);
  return contents;
}
