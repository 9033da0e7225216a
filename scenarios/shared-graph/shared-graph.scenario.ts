import { defineScenario } from 'framegate';
import { noLeaks } from '../common/no-leaks.js';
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
    // All of the garbage is three's own, which on WebGPU is two objects a draw.
    {
      where: { variant: 'shared' },
      metric: 'frame.allocations',
      atMost: ({ backend, n }) => (backend === 'webgpu' ? 60 + 2 * n : 50),
    },
    { where: { variant: 'shared' }, metric: 'frame.scriptOps', atMost: ({ n }) => 17_000 + 3400 * n },
    // A node build for each material costs about seven times as much.
    { where: { variant: 'shared' }, metric: 'startup.scriptOps', atMost: ({ n }) => 600_000 + 30_000 * n },
    ...noLeaks({ variant: 'shared' }),
    { metric: 'teardown.objectsKept', equals: ({ backend }) => RENDERER_OBJECTS[backend] },
    { samePictureOver: 'variant' },
  ],
});
