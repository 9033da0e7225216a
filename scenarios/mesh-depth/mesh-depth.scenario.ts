import { defineScenario } from 'framegate';
import type { Mesh } from '../../renderer/mesh/index.js';
import { waitForGpu } from '../common/context.js';
import { noLeaks } from '../common/no-leaks.js';
import { createStage, NIGHT, VARIANTS } from './stage.js';

export default defineScenario({
  name: 'mesh-depth',
  params: { variant: VARIANTS, n: [15, 50, 100, 500] },
  controls: { variant: 'per-mesh' },
  frames: { warmup: 2, measure: 4 },
  setup({ canvas, params, random }) {
    const { renderer, cubesAt, dispose } = createStage(canvas, params.variant, params.n, random);
    const drawPass = (meshes: readonly Mesh[]) => {
      renderer.clear(NIGHT);
      for (const mesh of meshes) renderer.drawMesh(mesh);
      renderer.flush();
    };
    const ten = cubesAt(0).slice(-10);
    return {
      frame: (index) => drawPass(cubesAt(index)),
      dispose,
      tasks: {
        tenMeshes() {
          drawPass(ten);
          waitForGpu(renderer.gl);
        },
      },
    };
  },
  expect: [
    { where: { variant: 'batched' }, metric: 'frame.depthClears', equals: 1 },
    { where: { variant: 'batched' }, metric: 'frame.stateChanges', equals: 0, flatOver: 'n' },
    { where: { variant: 'per-mesh' }, metric: 'frame.depthClears', equals: ({ n }) => n },
    { where: { variant: 'per-mesh' }, metric: 'frame.stateChanges', equals: ({ n }) => 6 * n },
    { metric: 'frame.draws', equals: ({ n }) => n },
    { metric: 'frame.vertices', equals: ({ n }) => 36 * n },
    { metric: 'frame.objectsCreated', equals: 0 },
    // The clear colour and the sort's comparison. A mesh makes no garbage.
    { where: { variant: 'batched' }, metric: 'frame.allocations', atMost: 2, flatOver: 'n' },
    { where: { variant: 'batched' }, metric: 'frame.scriptOps', atMost: ({ n }) => 100 + 260 * n },
    ...noLeaks({ variant: 'batched' }),
    { metric: 'teardown.objectsKept', equals: 0 },
    { samePictureOver: 'variant' },
  ],
});
