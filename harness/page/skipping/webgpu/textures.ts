import { Contents } from '../images/contents.js';

export type Aspect = 'colour' | 'depth' | 'stencil';

interface Part {
  level: number;
  layer: number;
  aspect: Aspect;
  contents: Contents;
}

/** Some levels and layers of a texture. `parts` is the whole texture's, and lists only what the GPU has written to. */
export interface View {
  parts: Part[];
  level: number;
  levels: number;
  layer: number;
  layers: number;
}

const ALL = Number.POSITIVE_INFINITY;

/** The images behind textures and their views. */
export class Textures {
  readonly #views = new WeakMap<object, View>();

  /** A texture stands for a view of all of it. Anything else gives nothing. */
  view(resource: unknown): View | undefined {
    const known = this.#views.get(resource as object);
    if (known || !(resource instanceof GPUTexture)) return known;
    const whole = { parts: [], level: 0, levels: ALL, layer: 0, layers: ALL };
    this.#views.set(resource, whole);
    return whole;
  }

  addView(view: GPUTextureView, texture: GPUTexture, descriptor: GPUTextureViewDescriptor | undefined): void {
    const { baseMipLevel = 0, mipLevelCount = ALL, baseArrayLayer = 0, arrayLayerCount = ALL } = descriptor ?? {};
    const { parts } = this.view(texture) as View;
    // A volume has one layer, and its slices are listed as layers.
    const layers = texture.dimension === '3d' ? ALL : arrayLayerCount;
    this.#views.set(view, { parts, level: baseMipLevel, levels: mipLevelCount, layer: baseArrayLayer, layers });
  }

  /** Each texture that a canvas hands out starts blank. */
  addCanvasTexture(texture: GPUTexture, contents: Contents): void {
    if (this.#views.has(texture)) return;
    contents.reset();
    this.view(texture)?.parts.push({ level: 0, layer: 0, aspect: 'colour', contents });
  }
}

/** The image in a view's first level, `offset` layers on from its first. */
export function imageOf({ parts, level, layer: first }: View, aspect: Aspect, offset = 0): Contents {
  const layer = first + offset;
  const known = parts.find((part) => part.level === level && part.layer === layer && part.aspect === aspect);
  if (known) return known.contents;
  const contents = new Contents();
  parts.push({ level, layer, aspect, contents });
  return contents;
}

/** Adds all that may be read through a view. */
export function addImages(inputs: Contents[], { parts, level, levels, layer, layers }: View): void {
  for (const part of parts) {
    const isInLevels = part.level >= level && part.level < level + levels;
    if (isInLevels && part.layer >= layer && part.layer < layer + layers) inputs.push(part.contents);
  }
}
