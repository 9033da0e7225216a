import { FloatType, IntType, NearestFilter, Texture, UnsignedIntType } from 'three/webgpu';
import { bakedValueError } from './leaf.js';

/** What three's node builders read from every texture, or hash into the key of their build cache. */
const ALWAYS = [
  'type',
  'format',
  'minFilter',
  'magFilter',
  'channel',
  'normalized',
  'compareFunction',
  'isCubeTexture',
  'isDepthTexture',
  'isArrayTexture',
  'isDataArrayTexture',
  'isCompressedArrayTexture',
  'is3DTexture',
  'isData3DTexture',
  'isStorageTexture',
  'isVideoTexture',
] as const;
const WRAPPING = ['wrapS', 'wrapT', 'wrapR'] as const;
const CUBE = ['mapping', 'isRenderTargetTexture'] as const;
/** Other textures are decoded by their GPU format; on WebGL, video is decoded in the shader. */
const VIDEO = ['colorSpace'] as const;

type Trait = (typeof ALWAYS | typeof WRAPPING | typeof CUBE | typeof VIDEO)[number];
type Traits = Partial<Record<Trait, unknown>> & { renderTarget?: { samples: number } | null };

/** WGSL reads such a texture without a sampler on some or all devices, so its wrapping is code. */
function wrapsInShader({ type, minFilter, magFilter, normalized, isDepthTexture }: Traits): boolean {
  const nearest = minFilter === NearestFilter && magFilter === NearestFilter;
  const wide = type === FloatType || type === IntType || type === UnsignedIntType;
  return nearest || wide || normalized === true || isDepthTexture === true;
}

/** The properties of a texture that select code. Size and pixels are not among them. */
export function traitsOf(texture: Traits): Traits {
  const names = [
    ...ALWAYS,
    ...(wrapsInShader(texture) ? WRAPPING : []),
    ...(texture.isCubeTexture ? CUBE : []),
    ...(texture.isVideoTexture ? VIDEO : []),
  ];
  const traits: Traits = Object.fromEntries(names.map((name) => [name, texture[name]]));
  // Colour is resolved before it is read, but multisampled depth has a shader type of its own.
  if (texture.isDepthTexture && texture.renderTarget) traits.renderTarget = { samples: texture.renderTarget.samples };
  return traits;
}

/** Compares without allocating, because it runs for every texture of every draw. */
export function hasTraits(texture: Traits, traits: Traits): boolean {
  for (const name in traits) {
    if (name !== 'renderTarget' && texture[name as Trait] !== traits[name as Trait]) return false;
  }
  return !texture.isDepthTexture || texture.renderTarget?.samples === traits.renderTarget?.samples;
}

/**
 * What a texture leaf holds between draws, and so during builds. A build keeps the textures that it saw for as long as
 * it is cached; this one belongs to no material. It has no pixels, so measuring or uploading it is the baking mistake.
 */
export function createStandIn(name: string, traits: Traits): Texture {
  const standIn = Object.assign(new Texture(), traits);
  for (const property of ['image', 'width', 'height', 'depth']) {
    Object.defineProperty(standIn, property, {
      get() {
        throw bakedValueError(name);
      },
    });
  }
  return standIn;
}
