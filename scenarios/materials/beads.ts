import type { Frame, MeshData } from '../../renderer/materials/index.js';
import { GOLDEN_ANGLE } from '../common/golden-angle.js';

const [SEGMENTS, RINGS] = [14, 8];
const [DISTANCE, FOCAL_LENGTH, NEAR] = [4, 3.3, 1];

/** A camera on the z axis with an infinite far plane, a warm sun and a cool lamp. */
export const STAGE: Omit<Frame, 'target' | 'objects'> = {
  camera: {
    position: [0, 0, DISTANCE],
    viewProjection: [FOCAL_LENGTH, 0, 0, 0, 0, FOCAL_LENGTH, 0, 0, 0, 0, -1, -1, 0, 0, DISTANCE - NEAR, DISTANCE],
  },
  lights: [
    { type: 'directional', direction: [0.6, -0.7, -0.7], color: [3, 2.8, 2.4] },
    { type: 'point', position: [2.2, -1.4, 1.2], color: [3, 5, 9] },
  ],
  ambient: [0.09, 0.1, 0.13],
  background: [0.006, 0.008, 0.016],
};

export function beadMesh(): MeshData {
  const [position, tangent, uv, indices]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let ring = 0; ring <= RINGS; ring++) {
    for (let segment = 0; segment <= SEGMENTS; segment++) {
      const [around, down] = [(2 * Math.PI * segment) / SEGMENTS, (Math.PI * ring) / RINGS];
      position.push(Math.sin(around) * Math.sin(down), Math.cos(down), Math.cos(around) * Math.sin(down));
      tangent.push(Math.cos(around), 0, -Math.sin(around), 1);
      uv.push(segment / SEGMENTS, ring / RINGS);
      const [corner, below] = [ring * (SEGMENTS + 1) + segment, (ring + 1) * (SEGMENTS + 1) + segment];
      if (segment < SEGMENTS && ring > 0 && ring < RINGS) indices.push(corner, below, corner + 1);
      if (segment < SEGMENTS && ring < RINGS - 1) indices.push(corner + 1, below, below + 1);
    }
  }
  return { name: 'bead', position, normal: position, tangent, uv, indices };
}

/** Bead `index` of `count`, spinning on a sunflower spiral that turns and ripples. */
export function placeBead(transform: Float32Array, index: number, count: number, time: number): void {
  const radius = 0.92 * Math.sqrt((index + 0.4) / count);
  const angle = index * GOLDEN_ANGLE + 0.4 * time;
  const size = 1.02 / Math.sqrt(count);
  const cos = size * Math.cos(index + 2 * time);
  const sin = size * Math.sin(index + 2 * time);
  const upright = Math.cos(angle);
  const lean = Math.sin(angle);
  transform[0] = cos * upright;
  transform[1] = cos * lean;
  transform[2] = -sin;
  transform[4] = -size * lean;
  transform[5] = size * upright;
  transform[8] = sin * upright;
  transform[9] = sin * lean;
  transform[10] = cos;
  transform[12] = radius * upright;
  transform[13] = radius * lean;
  transform[14] = size * Math.sin(index * 2.1 + 3 * time);
  transform[15] = 1;
}
