import type { Contents } from '../images/contents.js';
import { asArray } from './lists.js';
import { type Aspect, imageOf, type Textures, type View } from './textures.js';

function coordinates(given: object | undefined, names: string[], fallback: number): number[] {
  const list = given && Symbol.iterator in given ? asArray(given as Iterable<number>) : undefined;
  return names.map((name, index) => (list ? list[index] : Object(given)[name]) ?? fallback);
}

function aspectsOf({ texture: { format }, aspect = 'all' }: GPUTexelCopyTextureInfo): Aspect[] {
  const present = (['depth', 'stencil'] as const).filter((each) => format.includes(each));
  return present.length === 0 ? ['colour'] : present.filter((each) => aspect === 'all' || aspect.startsWith(each));
}

/** The images at one end of a copy, and whether the copy takes in the whole of each. */
export function copied(
  textures: Textures,
  end: GPUTexelCopyTextureInfo,
  size: GPUExtent3D,
): { images: Contents[]; isWhole: boolean } {
  const { texture, mipLevel: level = 0, origin } = end;
  const [, , layer = 0] = coordinates(origin, ['x', 'y', 'z'], 0);
  const [width = 1, height = 1, depth = 1] = coordinates(size, ['width', 'height', 'depthOrArrayLayers'], 1);
  const view = { ...(textures.view(texture) as View), level, layer };
  const length = Math.min(depth, texture.depthOrArrayLayers);
  return {
    images: aspectsOf(end).flatMap((aspect) => Array.from({ length }, (_, offset) => imageOf(view, aspect, offset))),
    isWhole: width >= Math.max(1, texture.width >> level) && height >= Math.max(1, texture.height >> level),
  };
}
