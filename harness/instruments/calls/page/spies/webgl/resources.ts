import { type Block, mipSize, regionBytes } from '../../../../../page/graphics/byte-sizes.js';
import { Resource } from '../live-resources.js';
import { TEXTURE_3D } from './enums.js';

/** One indexed binding point. A size of 0 stands for the whole buffer. */
export interface BufferRange {
  buffer: Resource | null;
  offset: number;
  size: number;
}

export class Shader extends Resource {
  sourceBytes = 0;
}

export class VertexArray extends Resource {
  elements: Resource | null = null;
}

export class TransformFeedback extends Resource {
  readonly ranges: BufferRange[] = [];
}

interface Image {
  format: Block;
  width: number;
  height: number;
  depth: number;
}

const FACES = 6;
const bytesOf = (image: Image): number => regionBytes(image.format, image.width, image.height, image.depth);

export class Texture extends Resource {
  /** Fixed by its first bind. */
  target = 0;
  immutable = false;
  baseLevel = 0;
  maxLevel = 1000;
  private readonly images = new Map<number, Image>();

  /** Replaces one level of one face, and returns the GPU object if its size changed. */
  specify(face: number, level: number, format: Block, width: number, height: number, depth: number) {
    if (this.immutable) return undefined;
    const old = this.images.get(level * FACES + face);
    if (old?.format === format && old.width === width && old.height === height && old.depth === depth) return undefined;
    const image = { format, width, height, depth };
    this.images.set(level * FACES + face, image);
    return this.resize(this.bytes + bytesOf(image) - (old ? bytesOf(old) : 0));
  }

  generateMipmap(): object | undefined {
    const isVolume = this.target === TEXTURE_3D;
    let resized: object | undefined;
    for (let face = 0; face < FACES; face++) {
      const base = this.images.get(this.baseLevel * FACES + face);
      if (!base) break;
      const halvings = 31 - Math.clz32(Math.max(base.width, base.height, isVolume ? base.depth : 1));
      for (let step = 1; step <= Math.min(halvings, this.maxLevel - this.baseLevel); step++) {
        const width = mipSize(base.width, step);
        const height = mipSize(base.height, step);
        const depth = isVolume ? mipSize(base.depth, step) : base.depth;
        resized = this.specify(face, this.baseLevel + step, base.format, width, height, depth) ?? resized;
      }
    }
    return resized;
  }
}
