import { type Block, mipChainBytes, regionBytes } from '../../../../../page/graphics/byte-sizes.js';
import { heightOf, isSource, widthOf } from '../../../../../page/graphics/image-sources.js';
import { pixelFormat, storageFormat } from '../../../../../page/graphics/webgl-formats.js';
import { countTextureUpload } from '../amounts.js';
import { countElementUpload } from '../element-uploads.js';
import { each, type Rules } from '../spy.js';
import type { Context } from './context.js';
import {
  sizei,
  TEXTURE_3D,
  TEXTURE_BASE_LEVEL,
  TEXTURE_CUBE_MAP,
  TEXTURE_CUBE_MAP_POSITIVE_X,
  TEXTURE_MAX_LEVEL,
  UNSIGNED_BYTE,
} from './enums.js';

function upload(gl: Context, format: Block, width: number, height: number, depth = 1): void {
  countTextureUpload(gl.counters, regionBytes(format, sizei(width), sizei(height), sizei(depth)));
}

function specify(gl: Context, target: number, level: number, format: Block, width: number, height: number, depth = 1) {
  const face = (target >>> 0) - TEXTURE_CUBE_MAP_POSITIVE_X;
  const isFace = face >= 0 && face < 6;
  const texture = gl.texture(isFace ? TEXTURE_CUBE_MAP : target >>> 0);
  return texture?.specify(isFace ? face : 0, level | 0, format, sizei(width), sizei(height), sizei(depth));
}

function allocate(
  gl: Context,
  target: number,
  levels: number,
  format: number,
  width: number,
  height: number,
  depth = 1,
) {
  const texture = gl.texture(target >>> 0);
  if (!texture || texture.immutable || Math.min(levels | 0, width | 0, height | 0, depth | 0) < 1) return undefined;
  texture.immutable = true;
  const size = [width | 0, height | 0, texture.target === TEXTURE_CUBE_MAP ? 6 : depth | 0] as const;
  return texture.resize(mipChainBytes(storageFormat(format), size, levels | 0, texture.target === TEXTURE_3D));
}

function allocateRenderbuffer(gl: Context, samples: number, format: number, width: number, height: number) {
  return gl.renderbuffer?.resize(regionBytes(storageFormat(format), sizei(width), sizei(height), sizei(samples) || 1));
}

/** Pixels are a view, a source, or an offset into the pixel-unpack buffer, which may be 0. */
const hasPixels = (pixels: unknown): boolean => pixels !== null && pixels !== undefined;

type Call<Signature extends (...args: never[]) => void> = (gl: Context, ...args: Parameters<Signature>) => unknown;
type Gl = WebGL2RenderingContext;

const texImage2D: Call<Gl['texImage2D']> = (gl, target, level, stored, a, b, c: unknown, format, type, pixels) => {
  if (isSource(c)) {
    upload(gl, pixelFormat(a, b), widthOf(c), heightOf(c));
    return specify(gl, target, level, storageFormat(stored, b), widthOf(c), heightOf(c));
  }
  if (hasPixels(pixels)) upload(gl, pixelFormat(format, type), a, b);
  return specify(gl, target, level, storageFormat(stored, type), a, b);
};

const texSubImage2D: Call<Gl['texSubImage2D']> = (gl, _target, _level, _x, _y, a, b, c: unknown, type, pixels) => {
  if (isSource(c)) upload(gl, pixelFormat(a, b), widthOf(c), heightOf(c));
  else if (hasPixels(pixels)) upload(gl, pixelFormat(c as number, type), a, b);
};

const texImage3D: Call<Gl['texImage3D']> = (
  gl,
  target,
  level,
  stored,
  width,
  height,
  depth,
  _,
  format,
  type,
  pixels,
) => {
  if (hasPixels(pixels)) upload(gl, pixelFormat(format, type), width, height, depth);
  return specify(gl, target, level, storageFormat(stored, type), width, height, depth);
};

const texSubImage3D: Call<Gl['texSubImage3D']> = (gl, _t, _l, _x, _y, _z, w, h, d, format, type, pixels) => {
  if (hasPixels(pixels)) upload(gl, pixelFormat(format, type), w, h, d);
};

// GL takes compressed data only at exactly the size of the region's blocks, whichever overload supplies it.
function compressed(
  gl: Context,
  target: number,
  level: number,
  format: number,
  width: number,
  height: number,
  depth: number,
) {
  upload(gl, storageFormat(format), width, height, depth);
  return specify(gl, target, level, storageFormat(format), width, height, depth);
}

const compressed2D: Call<Gl['compressedTexImage2D']> = (gl, target, level, format, width, height) =>
  compressed(gl, target, level, format, width, height, 1);

const compressedSub2D: Call<Gl['compressedTexSubImage2D']> = (gl, _target, _level, _x, _y, width, height, format) =>
  upload(gl, storageFormat(format), width, height);

const compressedSub3D: Call<Gl['compressedTexSubImage3D']> = (gl, _t, _l, _x, _y, _z, width, height, depth, format) =>
  upload(gl, storageFormat(format), width, height, depth);

const copyTexImage2D: Call<Gl['copyTexImage2D']> = (gl, target, level, format, _x, _y, width, height) =>
  specify(gl, target, level, storageFormat(format, UNSIGNED_BYTE), width, height);

export const TEXTURE_RULES: Rules<Context> = {
  texImage2D: { effect: texImage2D },
  texImage3D: { effect: texImage3D },
  texSubImage2D: { effect: texSubImage2D },
  texSubImage3D: { effect: texSubImage3D },
  compressedTexImage2D: { effect: compressed2D },
  compressedTexImage3D: { effect: compressed },
  compressedTexSubImage2D: { effect: compressedSub2D },
  compressedTexSubImage3D: { effect: compressedSub3D },
  texElementSubImage2D: {
    effect: (gl, _target: number, _level: number, _x: number, _y: number, element: HTMLElement, size?: DOMRectInit) =>
      countElementUpload(gl.counters, element, size),
  },
  copyTexImage2D: { effect: copyTexImage2D },
  ...each('texStorage2D texStorage3D', { effect: allocate }),
  generateMipmap: { effect: (gl, target: number) => gl.texture(target >>> 0)?.generateMipmap() },
  ...each<Context>('texParameteri texParameterf', {
    effect(gl, target: number, name: number, value: number) {
      if (name !== TEXTURE_BASE_LEVEL && name !== TEXTURE_MAX_LEVEL) return;
      const texture = gl.texture(target >>> 0);
      if (texture) texture[name === TEXTURE_BASE_LEVEL ? 'baseLevel' : 'maxLevel'] = sizei(value);
    },
  }),
  renderbufferStorage: {
    effect: (gl, _target: number, format: number, width: number, height: number) =>
      allocateRenderbuffer(gl, 1, format, width, height),
  },
  renderbufferStorageMultisample: {
    effect: (gl, _target: number, samples: number, format: number, width: number, height: number) =>
      allocateRenderbuffer(gl, samples, format, width, height),
  },
};
