import { defineScenario } from 'framegate';
import { noLeaks } from '../common/no-leaks.js';
import { createGalaxy, OUTPUT_PASS, RENDERER_OBJECTS } from './galaxy.js';

const WARMUP_FRAMES = 2;
const TIME_POINTS = 50;
const REVEALED_PARTS = 92;
/** On screen from the start, so that the one graph is warm. */
const OPENING_PARTS = 1;

/** Parts arrive in bursts, at every fifth time point, so that the control hitches and is not just evenly slow. */
function partsAt(timePoint: number): number {
  const burst = Math.floor(Math.min(Math.max(timePoint, 0), TIME_POINTS) / 5) * 5;
  return OPENING_PARTS + Math.round((REVEALED_PARTS * burst) / TIME_POINTS);
}

const partDraws = Array.from({ length: TIME_POINTS }, (_, index) => partsAt(index + 1)).reduce((a, b) => a + b);

export default defineScenario({
  name: 'shared-graph-playback',
  params: { variant: ['per-material', 'shared'], backend: ['webgpu', 'webgl2'] },
  controls: { variant: 'per-material' },
  frames: { warmup: WARMUP_FRAMES, measure: TIME_POINTS },
  // Small, so that filling pixels in software neither hides the hitches nor makes 50 frames expensive.
  viewport: { width: 128, height: 128 },
  async setup(context) {
    const galaxy = await createGalaxy(context, OPENING_PARTS + REVEALED_PARTS);
    return {
      dispose: galaxy.dispose,
      frame(index) {
        galaxy.growTo(partsAt(index + 1 - WARMUP_FRAMES));
        galaxy.frame(index);
      },
    };
  },
  expect: [
    { metric: 'startup.nodeBuilds', equals: OPENING_PARTS + OUTPUT_PASS },
    { where: { variant: 'shared' }, metric: 'frame.nodeBuilds', equals: 0 },
    { where: { variant: 'shared' }, metric: 'frame.pipelines', equals: 0 },
    { where: { variant: 'per-material' }, metric: 'frame.nodeBuilds', equals: REVEALED_PARTS / TIME_POINTS },
    { metric: 'frame.draws', equals: (partDraws + OUTPUT_PASS * TIME_POINTS) / TIME_POINTS },
    { where: { variant: 'shared' }, metric: 'frame.scriptOps', atMost: 200_000 },
    ...noLeaks({ variant: 'shared' }),
    { metric: 'teardown.objectsKept', equals: ({ backend }) => RENDERER_OBJECTS[backend] },
    { samePictureOver: 'variant' },
  ],
});
