import { sunset } from './artwork.js';
import { GOLDEN_ANGLE } from './golden-angle.js';
import type { Vector } from './matrices.js';

export interface Satellite {
  readonly color: [number, number, number, number];
  readonly position: Vector;
  yaw: number;
  pitch: number;
}

const TILT = 0.4;

/** Points spread evenly over a turning unit sphere, each with a tumble of its own. */
export function createGlobe(count: number, random: () => number) {
  const satellites = Array.from({ length: count }, (_, index) => {
    const along = (index + 0.5) / count;
    const position: Vector = [0, 0, 0];
    return {
      color: sunset(along),
      position,
      yaw: 0,
      pitch: 0,
      height: 1 - 2 * along,
      longitude: index * GOLDEN_ANGLE,
      phase: random() * 6,
      spin: 0.03 + random() * 0.04,
    };
  });
  return {
    satellites: satellites as readonly Satellite[],
    /** Spheres this large around the points never touch: no two points are closer than 3.08 / √count. */
    radius: 1.52 / Math.sqrt(count),
    move(frame: number): void {
      for (const satellite of satellites) {
        const { height, position, phase, spin } = satellite;
        const ring = Math.sqrt(1 - height * height);
        const angle = satellite.longitude + frame * 0.02;
        const depth = ring * Math.cos(angle);
        position[0] = ring * Math.sin(angle);
        position[1] = height * Math.cos(TILT) - depth * Math.sin(TILT);
        position[2] = height * Math.sin(TILT) + depth * Math.cos(TILT);
        satellite.yaw = phase + frame * spin;
        satellite.pitch = phase * 2 + frame * spin * 0.6;
      }
    },
  };
}
