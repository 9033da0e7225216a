import { defineScenario } from 'framegate';
import { noLeaks } from '../common/no-leaks.js';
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
    const { draw, release } = createArchipelago(canvas, fleet, params.n, random);
    return {
      frame() {
        fleet.update(1 / 60);
        draw();
      },
      dispose() {
        fleet.dispose();
        release();
      },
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
    // three.js makes an event each time that a clip loops, which is less than once in a hundred frames.
    { where: instanced, metric: 'frame.allocations', atMost: ({ n }) => 7 + n / 100 },
    { where: instanced, metric: 'frame.scriptOps', atMost: ({ n }) => 10_000 + 5200 * n },
    { where: instanced, metric: 'startup.scriptOps', atMost: ({ n }) => 1_900_000 + 11_000 * n },
    ...noLeaks(instanced),
    { metric: 'teardown.objectsKept', equals: RENDERER_OBJECTS },
    { samePictureOver: 'variant' },
  ],
});
