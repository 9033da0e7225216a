import { defineScenario } from 'framegate';
import { ParticleRenderer } from '../../renderer/particles/index.js';
import { noLeaks } from '../common/no-leaks.js';
import { createComets, createSky, moveComet } from './galaxy.js';

const SYSTEMS = 24;
const LIVE = 8;
const frames = { warmup: 2, measure: 4 };
/** Beside each system's two objects: two shaders, their program and the corner buffer. */
const SHARED_OBJECTS = 4;

/** The `restored` context is lost in the second measured frame, and must end on the picture of the one `kept`. */
export default defineScenario({
  name: 'particles-context-loss',
  params: { context: ['kept', 'restored'] },
  frames,
  allow: 'context-loss',
  setup({ canvas, params, random }) {
    const { gl, camera, clear } = createSky(canvas);
    const renderer = new ParticleRenderer(gl);
    const comets = createComets(SYSTEMS, LIVE, random);
    const extension = gl.getExtension('WEBGL_lose_context');
    if (!extension) throw new Error('This browser lacks WEBGL_lose_context, so it cannot lose a context on purpose.');

    const after = (type: string, cause: () => void) =>
      new Promise((resolve) => {
        // The browser allows a restore only once the event's dispatch is over, which takes a new task.
        canvas.addEventListener(type, () => setTimeout(resolve), { once: true });
        cause();
      });

    return {
      async frame(index) {
        for (const comet of comets) moveComet(comet, index, LIVE);
        if (params.context === 'restored' && index === frames.warmup + 1) {
          await after('webglcontextlost', () => extension.loseContext());
          renderer.draw(comets, camera);
          await after('webglcontextrestored', () => extension.restoreContext());
        }
        clear();
        renderer.draw(comets, camera);
      },
      dispose: () => renderer.dispose(),
    };
  },
  expect: [
    { where: { context: 'kept' }, metric: 'frame.objectsCreated', equals: 0 },
    // Everything is made again, once.
    {
      where: { context: 'restored' },
      metric: 'frame.objectsCreated',
      equals: (2 * SYSTEMS + SHARED_OBJECTS) / frames.measure,
    },
    { metric: 'frame.draws', equals: SYSTEMS },
    ...noLeaks({}),
    { metric: 'teardown.objectsKept', equals: 0 },
    { samePictureOver: 'context' },
  ],
});
