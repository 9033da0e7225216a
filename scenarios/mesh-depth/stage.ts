import { type Color, Geometry, type Mesh, Renderer, Texture } from '../../renderer/mesh/index.js';
import { cube, panelImage } from '../common/artwork.js';
import { webgl2 } from '../common/context.js';
import { createGlobe } from '../common/globe.js';
import { perspective, place } from '../common/matrices.js';
import { PerMeshBatcher } from './per-mesh-batcher.js';

export const VARIANTS = ['per-mesh', 'batched'] as const;
export const NIGHT: Color = [0.04, 0.05, 0.11, 1];

/** A renderer of either variant, and a globe of `count` cubes for it to draw. */
export function createStage(
  canvas: HTMLCanvasElement,
  variant: (typeof VARIANTS)[number],
  count: number,
  random: () => number,
) {
  const gl = webgl2(canvas);
  const renderer = new Renderer(gl, variant === 'per-mesh' ? { meshBatcher: (host) => new PerMeshBatcher(host) } : {});
  const geometry = new Geometry(renderer, cube());
  const texture = new Texture(renderer, panelImage());
  const globe = createGlobe(count, random);
  const createCube = (color: Color) => ({ geometry, texture, color, transform: new Float32Array(16) });
  const cubes = globe.satellites.map((satellite) => ({ satellite, ...createCube(satellite.color) }));
  const viewProjection = perspective(3.7 / (1 + globe.radius), 4);
  renderer.meshes.setView({ viewProjection, light: [-0.4, 0.6, 0.7], ambient: 0.35 });

  return {
    renderer,
    createCube,
    /** Back to front, which the control needs for a right picture. On a sphere, z orders by distance too. */
    cubesAt(frame: number): readonly Mesh[] {
      globe.move(frame);
      for (const { satellite, transform } of cubes) {
        place(transform, satellite.position, satellite.yaw, satellite.pitch, globe.radius);
      }
      return cubes.sort((a, b) => a.satellite.position[2] - b.satellite.position[2]);
    },
    dispose(): void {
      geometry.dispose();
      texture.dispose();
      renderer.dispose();
    },
  };
}
