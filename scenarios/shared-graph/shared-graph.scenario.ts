import { defineScenario } from 'framegate';
import { createGalaxy, OUTPUT_PASS, RENDERER_OBJECTS } from './galaxy.js';

export default defineScenario({
  name: 'shared-graph',
  params: { variant: ['per-material', 'shared'], backend: ['webgpu', 'webgl2'], n: [15, 50, 100, 500] },
  controls: { variant: 'per-material' },
  frames: { warmup: 2, measure: 3 },
  async setup(context) {
    const galaxy = await createGalaxy(context, context.params.n);
    galaxy.growTo(context.params.n);
    return galaxy;
  },
  expect: [
    { where: { variant: 'shared' }, metric: 'startup.nodeBuilds', atMost: 1 + OUTPUT_PASS },
    { where: { variant: 'shared' }, metric: 'startup.nodeBuilds', flatOver: 'n' },
    { where: { variant: 'per-material' }, metric: 'startup.nodeBuilds', atLeast: ({ n }) => n },
    { metric: 'frame.nodeBuilds', equals: 0 },
    { metric: 'frame.draws', equals: ({ n }) => n + OUTPUT_PASS },
    // Forwarding must not pay for the saved builds with new bind groups or uploads on every draw.
    { metric: 'frame.objectsCreated', flatOver: 'variant' },
    { metric: 'frame.textureBytes', equals: 0 },
    { metric: 'teardown.objectsKept', equals: ({ backend }) => RENDERER_OBJECTS[backend] },
    { samePictureOver: 'variant' },
  ],
});
