import { type Block, mipSize, regionBytes } from '../../../../page/graphics/byte-sizes.js';
import { heightOf, isSource, widthOf } from '../../../../page/graphics/image-sources.js';
import { storageFormat } from '../../../../page/graphics/webgl-formats.js';
import type { Contexts, Gl } from './context.js';

/** A renderbuffer's storage, or one level of one face of a texture. */
export interface Image {
  internalFormat: number;
  format: Block;
  width: number;
  height: number;
  depth: number;
  samples: number;
}
/** A texture's base and maximum levels as the page has set them, and the last level of its fixed storage. */
type Levels = Partial<Record<'base' | 'max' | 'stored', number>>;
type Size = [width: number, height: number, depth?: number];
type N = number;

const FACES = 6;
const MOST_LEVELS = 32;
const bytesOf = (images: Image[]): number =>
  images.reduce((sum, it) => sum + regionBytes(it.format, it.width, it.height, it.depth) * (it.samples || 1), 0);

function imageOf(internalFormat: number, type: number, [width, height, depth = 1]: Size, samples = 0): Image {
  const format = storageFormat(internalFormat, type);
  return { internalFormat, format, width: width | 0, height: height | 0, depth: depth | 0, samples };
}

const shrunk = (image: Image, levels: number, isVolume: boolean): Image => ({
  ...image,
  width: mipSize(image.width, levels),
  height: mipSize(image.height, levels),
  depth: isVolume ? mipSize(image.depth, levels) : image.depth,
});

export function faceOf(gl: Gl, target: number): number {
  const face = target - gl.TEXTURE_CUBE_MAP_POSITIVE_X;
  return face >= 0 && face < FACES ? face : 0;
}

function boundTexture(gl: Gl, target: number): WebGLTexture | null {
  if (target === gl.TEXTURE_2D) return gl.getParameter(gl.TEXTURE_BINDING_2D);
  if (target === gl.TEXTURE_3D) return gl.getParameter(gl.TEXTURE_BINDING_3D);
  return gl.getParameter(target === gl.TEXTURE_2D_ARRAY ? gl.TEXTURE_BINDING_2D_ARRAY : gl.TEXTURE_BINDING_CUBE_MAP);
}

/** Knows the size of every image, and counts the storage that is made for them. */
export class Images {
  readonly #byOwner = new WeakMap<object, Map<number, Image>>();
  readonly #levels = new WeakMap<object, Levels>();

  constructor(contexts: Contexts) {
    const { meter } = contexts;
    /** `specify` gives the images that a call made. */
    const on = <Args>(name: string, specify: (gl: Gl, args: Args) => Image[]) =>
      contexts.on(name, ({ gl }, args: Args) => meter.addBytes('bytesAllocated', bytesOf(specify(gl, args)), name));
    const level = (gl: Gl, target: number, index: number, image: Image) =>
      this.#set(boundTexture(gl, target), index, faceOf(gl, target), image);

    on('texImage2D', (gl, [target, index, stored, a, b, c, , type]: [N, N, N, N, N, unknown, N, N]) => {
      const image = isSource(c) ? imageOf(stored, b, [widthOf(c), heightOf(c)]) : imageOf(stored, type, [a, b]);
      return level(gl, target, index, image);
    });
    on('texImage3D', (gl, [target, index, stored, width, height, depth, , , type]: [N, N, N, N, N, N, N, N, N]) =>
      level(gl, target, index, imageOf(stored, type, [width, height, depth])),
    );
    on('compressedTexImage2D', (gl, [target, index, stored, width, height]: [N, N, N, N, N]) =>
      level(gl, target, index, imageOf(stored, 0, [width, height])),
    );
    on('compressedTexImage3D', (gl, [target, index, stored, width, height, depth]: [N, N, N, N, N, N]) =>
      level(gl, target, index, imageOf(stored, 0, [width, height, depth])),
    );
    on('copyTexImage2D', (gl, [target, index, stored, , , width, height]: [N, N, N, N, N, N, N]) => {
      const image = imageOf(stored, gl.UNSIGNED_BYTE, [width, height]);
      meter.addBytes('copyBytes', bytesOf([image]), 'copyTexImage2D');
      return level(gl, target, index, image);
    });
    for (const name of ['texStorage2D', 'texStorage3D']) {
      on(name, (gl, [target, levels, stored, ...size]: [N, N, N, ...Size]) => {
        this.#limit(boundTexture(gl, target), 'stored', levels - 1);
        return this.#setChain(gl, target, imageOf(stored, 0, size), 0, 0, Math.min(levels, MOST_LEVELS) - 1);
      });
    }
    on('generateMipmap', (gl, [target]: [N]) => {
      const { levels, areNew } = this.#generateMipmap(gl, target);
      meter.addBytes('copyBytes', bytesOf(levels), 'generateMipmap');
      return areNew ? levels : [];
    });
    const renderbuffer = (gl: Gl, image: Image) => this.#set(gl.getParameter(gl.RENDERBUFFER_BINDING), 0, 0, image);
    on('renderbufferStorage', (gl, [, stored, ...size]: [N, N, ...Size]) => renderbuffer(gl, imageOf(stored, 0, size)));
    on('renderbufferStorageMultisample', (gl, [, samples, stored, ...size]: [N, N, N, ...Size]) =>
      renderbuffer(gl, imageOf(stored, 0, size, samples | 0)),
    );
    for (const name of ['texParameteri', 'texParameterf']) {
      contexts.on(name, ({ gl }, [target, parameter, value]: [N, N, N]) => {
        if (parameter === gl.TEXTURE_BASE_LEVEL) this.#limit(boundTexture(gl, target), 'base', value);
        if (parameter === gl.TEXTURE_MAX_LEVEL) this.#limit(boundTexture(gl, target), 'max', value);
      });
    }
  }

  find(owner: object | null, level: number, face: number): Image | undefined {
    return owner ? this.#byOwner.get(owner)?.get(level * FACES + face) : undefined;
  }

  bound(gl: Gl, target: number, level: number): Image | undefined {
    return this.find(boundTexture(gl, target), level, faceOf(gl, target));
  }

  #limit(texture: object | null, limit: keyof Levels, level: number): void {
    if (texture) this.#levels.set(texture, { ...this.#levels.get(texture), [limit]: level });
  }

  #set(owner: object | null, level: number, face: number, image: Image): Image[] {
    if (!owner) return [];
    this.#byOwner.set(owner, (this.#byOwner.get(owner) ?? new Map()).set(level * FACES + face, image));
    return [image];
  }

  /** Sets the levels from `first` to `last` of every face, where `image` is the size of level `base`. */
  #setChain(gl: Gl, target: number, image: Image, base: number, first: number, last: number): Image[] {
    const texture = boundTexture(gl, target);
    const images: Image[] = [];
    for (let level = first; level <= last; level++) {
      for (let face = 0; face < (target === gl.TEXTURE_CUBE_MAP ? FACES : 1); face++) {
        images.push(...this.#set(texture, level, face, shrunk(image, level - base, target === gl.TEXTURE_3D)));
      }
    }
    return images;
  }

  #generateMipmap(gl: Gl, target: number): { levels: Image[]; areNew: boolean } {
    const texture = boundTexture(gl, target);
    const { base = 0, max = MOST_LEVELS, stored = MOST_LEVELS } = (texture && this.#levels.get(texture)) ?? {};
    const image = this.find(texture, base, 0);
    if (!image) return { levels: [], areNew: false };
    const longest = Math.max(image.width, image.height, target === gl.TEXTURE_3D ? image.depth : 1);
    const last = Math.min(base + 31 - Math.clz32(longest), max, stored);
    const before = this.find(texture, base + 1, 0);
    const levels = this.#setChain(gl, target, image, base, base + 1, last);
    return { levels, areNew: !before || bytesOf([before]) !== bytesOf(levels.slice(0, 1)) };
  }
}
