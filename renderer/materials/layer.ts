import type { MaterialFunction } from './graph.js';

/** Lays `top` over `base`: every surface property is lerped by `mask`, which is clamped to [0, 1]. */
export const layer: MaterialFunction = {
  inputs: { base: 'surface', top: 'surface', mask: 'float' },
  nodes: [
    { id: 'coverage', op: 'saturate', value: 'mask' },
    { id: 'layered', op: 'lerp', a: 'base', b: 'top', t: 'coverage' },
  ],
  output: 'layered',
};
