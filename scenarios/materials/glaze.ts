import type { MasterDefinition } from '../../renderer/materials/index.js';

/** Glazed ceramic with an inlay that glows. `glow` is animated, and the other factors are fixed per instance. */
export const GLAZE: MasterDefinition = {
  name: 'glaze',
  shading: 'standard',
  parameters: {
    pattern: { type: 'texture', default: 'white' },
    tint: { type: 'vec3', default: [1, 1, 1] },
    metallic: { type: 'float', default: 0 },
    roughness: { type: 'float', default: 0.5 },
    glow: { type: 'float', default: 0 },
  },
  nodes: [
    { id: 'texel', op: 'sample', texture: 'pattern' },
    { id: 'shade', op: 'swizzle', value: 'texel', channels: 'r' },
    { id: 'inlay', op: 'swizzle', value: 'texel', channels: 'g' },
    { id: 'color', op: 'multiply', a: 'tint', b: 'shade' },
    { id: 'heat', op: 'multiply', a: 'inlay', b: 'glow' },
    { id: 'ember', op: 'multiply', a: 'heat', b: [1, 0.62, 0.25] },
    { id: 'out', op: 'surface', baseColor: 'color', metallic: 'metallic', roughness: 'roughness', emissive: 'ember' },
  ],
  output: 'out',
};

const SIZE = 64;

/** Red shades the glaze in facets, and green marks a zigzag inlay. */
export function createPattern(device: GPUDevice): GPUTexture {
  const texels = new Uint8Array(SIZE * SIZE * 2);
  for (let y = 0; y < SIZE; y++) {
    for (let x = 0; x < SIZE; x++) {
      const fromInlay = Math.abs(y - SIZE / 2 + 2 - Math.abs((x % 8) - 4));
      const inlay = Math.min(Math.max(2.2 - fromInlay, 0), 1);
      const facet = ((x >> 2) + (y >> 3)) % 2 === 0 ? 1 : 0.62;
      texels.set([255 * facet * (1 - 0.9 * inlay), 255 * inlay], (y * SIZE + x) * 2);
    }
  }
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ label: 'pattern', size: [SIZE, SIZE], format: 'rg8unorm', usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: SIZE * 2 }, [SIZE, SIZE]);
  return texture;
}
