import { Contents } from '../images/contents.js';

export type Aspect = 'colour' | 'depth' | 'stencil';

/** One level, layer and aspect of a texture or renderbuffer. */
export interface Image {
  readonly store: ImageStore;
  readonly level: number;
  readonly layer: number;
  readonly aspect: Aspect;
  readonly contents: Contents;
}

/** A texture or renderbuffer. Only those of its images are listed that the GPU may have written to. */
export class ImageStore {
  /** Of level 0. Until they are known, no rectangle covers it. */
  width = Number.POSITIVE_INFINITY;
  height = Number.POSITIVE_INFINITY;
  readonly images: Image[] = [];
  /** Stands for the generated levels that are not listed. */
  mipmaps: Contents | undefined;

  image(level: number, layer: number, aspect: Aspect): Image {
    const known = this.images.find((each) => each.level === level && each.layer === layer && each.aspect === aspect);
    if (known) return known;
    const image = { store: this, level, layer, aspect, contents: new Contents() };
    if (level > 0 && this.mipmaps) image.contents.staleSince = this.mipmaps.staleSince;
    this.images.push(image);
    return image;
  }

  /** Adds all that sampling it may read. */
  addTo(inputs: Contents[]): void {
    const { images, mipmaps } = this;
    for (let at = 0; at < images.length; at++) inputs.push((images[at] as Image).contents);
    if (mipmaps) inputs.push(mipmaps);
  }
}

export type Rectangle = readonly [x: number, y: number, width: number, height: number];

export function covers([x, y, width, height]: Rectangle, { store, level }: Image): boolean {
  const side = (full: number) => Math.max(1, Math.floor(full / 2 ** level));
  return x <= 0 && y <= 0 && x + width >= side(store.width) && y + height >= side(store.height);
}
