import { defineScenario } from 'framegate';
import { FLOATS_PER_PARTICLE, ParticleRenderer } from '../../renderer/particles/index.js';
import { sunset } from '../common/artwork.js';
import { waitForGpu } from '../common/context.js';
import { place, type Vector } from '../common/matrices.js';
import { noLeaks } from '../common/no-leaks.js';
import { createSky } from './galaxy.js';

const STARS = 100_000;
const CENTRE: Vector = [0, 0.1, -4];

function spiral(random: () => number): Float32Array {
  const data = new Float32Array(STARS * FLOATS_PER_PARTICLE);
  const scatter = (spread: number) => (random() + random() + random() - 1.5) * spread;
  for (let star = 0; star < STARS; star++) {
    const along = random();
    const angle = (star % 3) * ((Math.PI * 2) / 3) - along * 5 + scatter(0.55);
    const x = 1.2 * along * Math.cos(angle) + scatter(0.08);
    const z = 1.2 * along * Math.sin(angle) + scatter(0.08);
    const [red, green, blue] = sunset(along);
    data.set([x, scatter(0.06), z, 0.02, red, green, blue, 0.12], star * FLOATS_PER_PARTICLE);
  }
  return data;
}

export default defineScenario({
  name: 'particles-large',
  // A software rasteriser spends about a second on each of these frames.
  frames: { warmup: 1, measure: 1 },
  setup({ canvas, random }) {
    const { gl, camera, clear } = createSky(canvas);
    const renderer = new ParticleRenderer(gl);
    const galaxy = { id: 'galaxy', data: spiral(random), live: STARS };
    const systems = [galaxy];
    const view = new Float32Array(16);
    const turning = { ...camera, view };
    return {
      frame(index) {
        clear();
        place(view, CENTRE, index * 0.01, 0.9, 1);
        renderer.draw(systems, turning);
      },
      dispose: () => renderer.dispose(),
      tasks: {
        upload() {
          if (!renderer.cache.upload(galaxy.id, galaxy.data, STARS)) throw new Error('The galaxy was never drawn.');
          waitForGpu(gl);
        },
      },
    };
  },
  expect: [
    { metric: 'frame.draws', equals: 1 },
    { metric: 'frame.vertices', equals: STARS * 6 },
    { metric: 'frame.bufferBytes', equals: STARS * 32 },
    { metric: 'frame.objectsCreated', equals: 0 },
    { metric: 'frame.allocations', equals: 0 },
    // Script never visits a particle.
    { metric: 'frame.scriptOps', atMost: 200 },
    ...noLeaks({}),
    { metric: 'teardown.objectsKept', equals: 0 },
  ],
});
