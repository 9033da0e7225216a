export { type ParticleBuffers, ParticleCache, type SystemId } from './cache.js';
export { BYTES_PER_PARTICLE, createCornerBuffer, FLOATS_PER_PARTICLE } from './layout.js';
export type { ParticleView } from './program.js';
export { ParticleRenderer, type ParticleSystem } from './renderer.js';
