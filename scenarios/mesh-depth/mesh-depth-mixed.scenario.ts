import { defineScenario } from 'framegate';
import { PostEffect, Texture } from '../../renderer/mesh/index.js';
import { glowImage, sunset } from '../common/artwork.js';
import { waitForGpu } from '../common/context.js';
import { place } from '../common/matrices.js';
import { noLeaks } from '../common/no-leaks.js';
import { createStage, NIGHT, VARIANTS } from './stage.js';

const OUTLINE = `
vec4 effect(vec2 uv) {
  vec2 reach = vec2(parameters.x, -parameters.x);
  vec4 inside = texture(source, uv);
  float near = texture(source, uv + reach.xx).a + texture(source, uv + reach.xy).a
    + texture(source, uv + reach.yx).a + texture(source, uv + reach.yy).a;
  return inside + vec4(1.0, 0.95, 0.8, 1.0) * min(near, 1.0) * (1.0 - inside.a);
}`;

/** Stars, haze, the effect and the level meter are one draw each. */
const DRAWS_BESIDE_MESHES = 4;

export default defineScenario({
  name: 'mesh-depth-mixed',
  params: { variant: VARIANTS, n: [15, 50, 100, 500] },
  controls: { variant: 'per-mesh' },
  frames: { warmup: 2, measure: 3 },
  setup({ canvas, params, random }) {
    const stage = createStage(canvas, params.variant, params.n - 2, random);
    const { renderer } = stage;
    const { width, height } = renderer;
    const glow = new Texture(renderer, glowImage());
    const outline = new PostEffect(renderer, OUTLINE);
    const haze = { x: 0, y: 0, width, height, texture: glow, color: [0.35, 0.3, 0.9, 0.85] as const };
    const stars = Array.from({ length: 60 }, () => {
      const size = 2 + random() * 4;
      return { x: random() * width, y: random() * height, width: size, height: size, texture: glow };
    });
    const selected = stage.createCube(sunset(0.05));
    const badge = stage.createCube(sunset(0.95));

    function drawMeter(index: number): void {
      for (let bar = 0; bar < 8; bar++) {
        const level = 14 + 10 * Math.sin(bar * 0.9 + index * 0.2);
        renderer.drawQuad({ x: 8 + bar * 6, y: height - 8 - level, width: 4, height: level, color: sunset(bar / 7) });
      }
    }

    return {
      frame(index) {
        const cubes = stage.cubesAt(index);
        renderer.clear(NIGHT);
        for (const star of stars) renderer.drawQuad(star);
        const middle = cubes[cubes.length >> 1];
        for (const cube of cubes) {
          if (cube === middle) renderer.drawQuad(haze);
          renderer.drawMesh(cube);
        }

        place(selected.transform, [0, 0, 1.9], 0.6 + index * 0.05, 0.5, 0.2);
        outline.parameters[0] = (2 + Math.sin(index * 0.2)) / width;
        renderer.withEffect(outline, () => renderer.drawMesh(selected));

        // Behind the globe in depth, yet in front in the picture: the effect ended the globe's pass.
        place(badge.transform, [1.05, -1.05, -1.6], index * -0.05, 0.6, 0.35);
        renderer.drawMesh(badge);
        drawMeter(index);
        renderer.flush();
      },
      dispose() {
        outline.dispose();
        glow.dispose();
        stage.dispose();
      },
      tasks: {
        switchBatchers() {
          renderer.clear(NIGHT);
          for (let turn = 0; turn < 5; turn++) {
            renderer.drawMesh(badge);
            drawMeter(turn);
          }
          renderer.flush();
          waitForGpu(renderer.gl);
        },
      },
    };
  },
  expect: [
    // One for each pass: the globe (meshes, haze, meshes), the effect's target, and the screen after the effect.
    { where: { variant: 'batched' }, metric: 'frame.depthClears', equals: 3 },
    { where: { variant: 'batched' }, metric: 'frame.stateChanges', flatOver: 'n' },
    { where: { variant: 'per-mesh' }, metric: 'frame.depthClears', equals: ({ n }) => n },
    { where: { variant: 'per-mesh' }, metric: 'frame.stateChanges', atLeast: ({ n }) => 6 * n },
    { metric: 'frame.draws', equals: ({ n }) => n + DRAWS_BESIDE_MESHES },
    { metric: 'frame.objectsCreated', equals: 0 },
    { where: { variant: 'batched' }, metric: 'frame.allocations', atMost: 30, flatOver: 'n' },
    { where: { variant: 'batched' }, metric: 'frame.scriptOps', atMost: ({ n }) => 21_000 + 260 * n },
    ...noLeaks({ variant: 'batched' }),
    { metric: 'teardown.objectsKept', equals: 0 },
    { samePictureOver: 'variant' },
  ],
});
