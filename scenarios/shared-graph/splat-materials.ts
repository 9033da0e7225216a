import { texture, uniform } from 'three/tsl';
import { MeshBasicNodeMaterial } from 'three/webgpu';
import { defineSharedMaterial, type LeafNodes } from '../../renderer/shared-graph/index.js';
import { SPLAT_SETTINGS, type SplatValues, shadeSplats } from './splat-shader.js';

export interface SplatMaterial {
  material: MeshBasicNodeMaterial;
  setTwist(twist: number): void;
}

/** The control, as three's examples write it: each material makes its own nodes, and animates through a uniform. */
function perMaterial(values: SplatValues): SplatMaterial {
  const material = new MeshBasicNodeMaterial(SPLAT_SETTINGS);
  const nodes = {
    splats: texture(values.splats),
    colourMap: texture(values.colourMap),
    tint: uniform(values.tint),
    radius: uniform(values.radius),
    twist: uniform(values.twist),
  };
  shadeSplats(material, nodes);
  return {
    material,
    setTwist(twist) {
      nodes.twist.value = twist;
    },
  };
}

const SharedSplatMaterial = defineSharedMaterial(MeshBasicNodeMaterial, (material, leaves: LeafNodes<SplatValues>) =>
  shadeSplats(material, leaves),
);

function shared(values: SplatValues): SplatMaterial {
  const material = new SharedSplatMaterial(values, SPLAT_SETTINGS);
  return {
    material,
    setTwist(twist) {
      material.leaves.twist = twist;
    },
  };
}

export const SPLAT_MATERIALS = { 'per-material': perMaterial, shared };
export type Variant = keyof typeof SPLAT_MATERIALS;
