import {
  BufferGeometry,
  Color,
  DataTexture,
  Float32BufferAttribute,
  FloatType,
  LinearFilter,
  RGBAFormat,
  SRGBColorSpace,
} from 'three/webgpu';

const SPLATS_PER_PART = 8;
const RAMP_TEXELS = 16;
const RAMPS = [
  [0x3b0f70, 0xde4968, 0xfe9f6d, 0xfcfdbf],
  [0x0b2a6b, 0x1f7fd1, 0x5fd9f0, 0xf0ffff],
  [0x28306b, 0x1f958b, 0x73d055, 0xfde725],
];

/** One quad a splat, with the splat's number on each corner. Every part draws this geometry. */
export function createSplatGeometry(): BufferGeometry {
  const splats = Array.from({ length: SPLATS_PER_PART }, (_, splat) => splat);
  const corners = splats.flatMap(() => [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
  const numbers = splats.flatMap((splat) => [splat, splat, splat, splat]);
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(corners, 3))
    .setAttribute('splat', new Float32BufferAttribute(numbers, 1))
    .setIndex(splats.flatMap((splat) => [0, 1, 2, 0, 2, 3].map((corner) => splat * 4 + corner)));
}

/** A curl of splats that brighten towards its core. */
export function createSplatTexture(random: () => number): DataTexture {
  const texels = Array.from({ length: SPLATS_PER_PART }, (_, splat) => {
    const intensity = (splat + 1) / SPLATS_PER_PART;
    const angle = splat * 0.9 + random() * 0.5;
    const distance = (1.05 - intensity) * (0.8 + random() * 0.4);
    return [Math.cos(angle) * distance, Math.sin(angle) * distance, (random() - 0.5) * 0.4, intensity];
  });
  const texture = new DataTexture(new Float32Array(texels.flat()), SPLATS_PER_PART, 1, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}

export function createColourMaps(): DataTexture[] {
  return RAMPS.map((stops) => {
    const texels = Array.from({ length: RAMP_TEXELS }, (_, texel) => {
      const position = (texel / RAMP_TEXELS) * (stops.length - 1);
      const stop = Math.floor(position);
      const hex = new Color(stops[stop]).lerp(new Color(stops[stop + 1]), position - stop).getHex();
      return [hex >> 16, (hex >> 8) & 255, hex & 255, 255];
    });
    const texture = new DataTexture(new Uint8Array(texels.flat()), RAMP_TEXELS, 1);
    texture.colorSpace = SRGBColorSpace;
    texture.minFilter = LinearFilter;
    texture.magFilter = LinearFilter;
    texture.needsUpdate = true;
    return texture;
  });
}
