import { defineScenario } from 'framegate';
import { createArchipelago } from './archipelago.js';
import { createClonedFleet } from './cloned-fleet.js';
import { createInstancedFleet } from './fleet.js';
import { createLoader, exportWindmill, GEOMETRY_BYTES, MESHES, VERTICES } from './windmill.js';

const FLEETS = { cloned: createClonedFleet, instanced: createInstancedFleet };
const WARMUP = 1;
const matrixBytes = (n: number) => 64 * MESHES * n;
/** What a `WebGLRenderer` holds for itself: four stand-in textures and three scratch framebuffers. */
const RENDERER_OBJECTS = 7;

const instanced = { variant: 'instanced' } as const;
const cloned = { variant: 'cloned' } as const;

export default defineScenario({
  name: 'templates',
  params: { variant: ['cloned', 'instanced'], n: [15, 50, 100, 500] },
  controls: { variant: 'cloned' },
  frames: { warmup: WARMUP, measure: 2 },
  async setup({ canvas, params, random }) {
    const fleet = await FLEETS[params.variant](await exportWindmill(), createLoader());
    const draw = createArchipelago(canvas, fleet, params.n, random);
    return {
      frame() {
        fleet.update(1 / 60);
        draw();
      },
      // The renderer stays: its own `dispose` frees every geometry and program, and would hide a leak.
      dispose: fleet.dispose,
      tasks: {
        instantiate: () => fleet.spawn(0).remove(),
        animate() {
          fleet.update(1 / 60);
          fleet.root.updateMatrixWorld();
        },
      },
    };
  },
  expect: [
    { where: instanced, metric: 'frame.draws', equals: MESHES, flatOver: 'n' },
    { where: cloned, metric: 'frame.draws', equals: ({ n }) => MESHES * n },
    { metric: 'frame.vertices', equals: ({ n }) => VERTICES * n },
    // The geometry goes up once, whatever `n` is. All else is one matrix for each mesh in each frame.
    { where: instanced, metric: 'startup.bufferBytes', equals: ({ n }) => GEOMETRY_BYTES + WARMUP * matrixBytes(n) },
    { where: instanced, metric: 'frame.bufferBytes', equals: ({ n }) => matrixBytes(n) },
    { where: instanced, metric: 'startup.uploads', flatOver: 'n' },
    { where: instanced, metric: 'startup.objectsKept', flatOver: 'n' },
    { where: cloned, metric: 'startup.bufferBytes', equals: ({ n }) => GEOMETRY_BYTES * n },
    { metric: 'frame.objectsCreated', equals: 0 },
    { metric: 'teardown.objectsKept', equals: RENDERER_OBJECTS },
    { samePictureOver: 'variant' },
  ],
});
