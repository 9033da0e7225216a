import { defineScenario } from 'framegate';
import { ParticleRenderer } from '../../renderer/particles/index.js';
import { waitForGpu } from '../common/context.js';
import { noLeaks } from '../common/no-leaks.js';
import { createComets, createSky, moveComet } from './galaxy.js';
import { UncachedRenderer } from './uncached-renderer.js';

/** Each system cycles through 3, 5, 7 and 9 live particles, and the measured frames are one whole cycle. */
const CYCLE = 4;
const MEAN_LIVE = 6;
const liveAt = (system: number, frame: number) => 3 + 2 * ((system + frame) % CYCLE);

export default defineScenario({
  name: 'particles',
  params: { variant: ['uncached', 'cached'], n: [15, 50, 100, 500] },
  controls: { variant: 'uncached' },
  frames: { warmup: 2, measure: CYCLE },
  setup({ canvas, params, random }) {
    const { gl, camera, clear } = createSky(canvas);
    const renderer = params.variant === 'cached' ? new ParticleRenderer(gl) : new UncachedRenderer(gl);
    const comets = createComets(params.n, 16, random);
    const ten = comets.slice(0, 10);
    return {
      frame(index) {
        for (const comet of comets) moveComet(comet, index, liveAt(comet.id, index));
        clear();
        renderer.draw(comets, camera);
      },
      dispose: () => renderer.dispose(),
      tasks: {
        tenSystems() {
          for (const comet of ten) moveComet(comet, 0, MEAN_LIVE);
          renderer.draw(ten, camera);
          waitForGpu(gl);
        },
      },
    };
  },
  expect: [
    { where: { variant: 'cached' }, metric: 'frame.objectsCreated', equals: 0 },
    { where: { variant: 'uncached' }, metric: 'frame.objectsCreated', equals: ({ n }) => 2 * n },
    { metric: 'frame.draws', equals: ({ n }) => n },
    { metric: 'frame.uploads', equals: ({ n }) => n },
    { metric: 'frame.bufferBytes', equals: ({ n }) => n * MEAN_LIVE * 32 },
    { metric: 'frame.vertices', equals: ({ n }) => n * MEAN_LIVE * 6 },
    { where: { variant: 'cached' }, metric: 'frame.allocations', equals: 0 },
    { where: { variant: 'cached' }, metric: 'frame.scriptOps', atMost: ({ n }) => 100 + 345 * n },
    ...noLeaks({ variant: 'cached' }),
    { metric: 'teardown.objectsKept', equals: 0 },
    { samePictureOver: 'variant' },
  ],
});
