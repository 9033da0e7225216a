import { defineScenario } from 'framegate';
import { FLOATS_PER_PARTICLE, ParticleRenderer } from '../../renderer/particles/index.js';
import { noLeaks } from '../common/no-leaks.js';
import { createComets, createSky, moveComet } from './galaxy.js';

const SYSTEMS = 24;
const CAPACITY = 8;
const frames = { warmup: 1, measure: 4 };

/** In each frame after the first, one system doubles its capacity, or one is removed. */
export default defineScenario({
  name: 'particles-lifecycle',
  params: { event: ['growth', 'removal'] },
  frames,
  setup({ canvas, params, random }) {
    const { gl, camera, clear } = createSky(canvas);
    const renderer = new ParticleRenderer(gl);
    const comets = createComets(SYSTEMS, CAPACITY, random);
    const capacityOf = (data: Float32Array) => data.length / FLOATS_PER_PARTICLE;

    /** Timing runs on for many frames, so the scene starts over before it gets empty or huge. */
    function applyEvent(index: number): typeof comets {
      const changed = index % (SYSTEMS / 2);
      const comet = comets[changed - 1];
      if (params.event === 'removal') {
        if (comet) renderer.release(comet.id);
        return comets.slice(changed);
      }
      if (comet) comet.data = new Float32Array(comet.data.length * 2);
      else for (const each of comets) each.data = new Float32Array(CAPACITY * FLOATS_PER_PARTICLE);
      return comets;
    }

    return {
      frame(index) {
        const present = applyEvent(index);
        for (const comet of present) moveComet(comet, index, capacityOf(comet.data));
        clear();
        renderer.draw(present, camera);
      },
      dispose: () => renderer.dispose(),
    };
  },
  expect: [
    // Only the system that grew is made again, and its old objects go.
    { where: { event: 'growth' }, metric: 'frame.objectsCreated', equals: 2 },
    { where: { event: 'growth' }, metric: 'frame.objectsKept', equals: 0 },
    { where: { event: 'growth' }, metric: 'frame.bytesKept', equals: CAPACITY * 32 },
    { where: { event: 'growth' }, metric: 'frame.draws', equals: SYSTEMS },
    // A removed system's objects go at once, not at disposal.
    { where: { event: 'removal' }, metric: 'frame.objectsCreated', equals: 0 },
    { where: { event: 'removal' }, metric: 'frame.objectsKept', equals: -2 },
    { where: { event: 'removal' }, metric: 'frame.bytesKept', equals: -CAPACITY * 32 },
    { where: { event: 'removal' }, metric: 'frame.draws', equals: SYSTEMS - (frames.measure + 1) / 2 },
    // A grown system's data and its record, or the list of those that remain.
    { metric: 'frame.allocations', atMost: 3 },
    ...noLeaks({}),
    { metric: 'teardown.objectsKept', equals: 0 },
  ],
});
