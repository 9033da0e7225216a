export type { GraphFactory, NodeSlots } from './graph.js';
export type { GraphKey } from './graph-key.js';
export type { LeafNodes, LeafValue, LeafValues } from './leaf.js';
export { defineSharedMaterial, type SharedMaterial, type SharedMaterialClass } from './material.js';
