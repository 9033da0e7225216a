/** What the material system reads from a texture. A `GPUTexture` has it all, and so can a plain object in Node. */
export interface TextureInfo {
  width: number;
  height: number;
  format: string;
  mipLevelCount?: number;
}

/** Default textures are one texel of half floats, which hold a flat normal exactly. */
export const DEFAULT_TEXTURE = { width: 1, height: 1, format: 'rgba16float' } as const;

/** The formats that can be filtered without an optional feature of their own: texel block side, and its bytes. */
const BLOCKS: readonly (readonly [RegExp, number, number])[] = [
  [/^r8[us]norm$/, 1, 1],
  [/^(rg8[us]norm|r16float)$/, 1, 2],
  [/^((rgba|bgra)8unorm(-srgb)?|rgba8snorm|rg16float|rgb10a2unorm|rg11b10ufloat|rgb9e5ufloat)$/, 1, 4],
  [/^rgba16float$/, 1, 8],
  [/^(bc[14]-|etc2-rgb8|eac-r11)/, 4, 8],
  [/^(bc[23567]h?-|etc2-rgba8|eac-rg11)/, 4, 16],
];

/** Undefined for a format that a material cannot sample. */
export function texelBlock(format: string): { width: number; height: number; bytes: number } | undefined {
  const astc = /^astc-(\d+)x(\d+)-/.exec(format);
  if (astc) return { width: Number(astc[1]), height: Number(astc[2]), bytes: 16 };
  const row = BLOCKS.find(([pattern]) => pattern.test(format));
  return row && { width: row[1], height: row[1], bytes: row[2] };
}

export function textureBytes({ width, height, format, mipLevelCount = 1 }: TextureInfo): number {
  const block = texelBlock(format);
  if (!block) throw new RangeError(`The size of the format ${format} is not known.`);
  let blocks = 0;
  for (let level = 0; level < mipLevelCount; level++) {
    blocks +=
      Math.ceil(Math.max(1, width >> level) / block.width) * Math.ceil(Math.max(1, height >> level) / block.height);
  }
  return blocks * block.bytes;
}
