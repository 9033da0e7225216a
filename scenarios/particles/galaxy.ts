import { FLOATS_PER_PARTICLE, type ParticleSystem, type ParticleView } from '../../renderer/particles/index.js';
import { sunset } from '../common/artwork.js';
import { webgl2 } from '../common/context.js';
import { perspective, place } from '../common/matrices.js';

/** A particle system that is a bright head and a fading tail, on a circle around the origin. */
export interface Comet extends ParticleSystem {
  id: number;
  orbit: number;
  phase: number;
  lift: number;
  size: number;
  color: readonly [number, number, number, number];
}

export function createComets(count: number, capacity: number, random: () => number): Comet[] {
  return Array.from({ length: count }, (_, id) => {
    const along = (id + 0.5) / count;
    return {
      id,
      data: new Float32Array(capacity * FLOATS_PER_PARTICLE),
      live: 0,
      orbit: 0.15 + 1.05 * along ** 0.7,
      phase: (id % 3) * ((Math.PI * 2) / 3) - along * 4.5 + random() * 0.7,
      lift: (random() - 0.5) * 0.2,
      size: 0.9 / count ** 0.42,
      color: sunset(along),
    };
  });
}

/** Moves a comet to a frame, with `live` particles. */
export function moveComet(comet: Comet, frame: number, live: number): void {
  const { data, orbit, size, color } = comet;
  comet.live = live;
  for (let particle = 0; particle < live; particle++) {
    const strength = 1 - particle / live;
    const angle = comet.phase + (frame * 0.02 - particle * size * 0.3) / orbit;
    const at = particle * FLOATS_PER_PARTICLE;
    data[at] = orbit * Math.cos(angle);
    data[at + 1] = comet.lift;
    data[at + 2] = orbit * Math.sin(angle);
    data[at + 3] = size * (0.4 + 0.6 * strength);
    data.set(color, at + 4);
    data[at + 7] = 0.75 * strength;
  }
}

const SPACE = [0.02, 0.02, 0.07, 1];

/** A context, and a camera that looks down at a slant on the plane of the orbits. */
export function createSky(canvas: HTMLCanvasElement) {
  const gl = webgl2(canvas, { depth: false });
  const view = place(new Float32Array(16), [0, 0.1, -4], 0, 0.9, 1);
  const camera: ParticleView = { view, projection: perspective(2.9, 0), additive: true };
  return { gl, camera, clear: () => gl.clearBufferfv(gl.COLOR, 0, SPACE) };
}
