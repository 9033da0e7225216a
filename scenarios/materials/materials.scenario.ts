import { defineScenario } from 'framegate';
import { defineMaster, MaterialRenderer } from '../../renderer/materials/index.js';
import { noLeaks } from '../common/no-leaks.js';
import { bakedMaster } from './baked-master.js';
import { beadMesh, placeBead, STAGE } from './beads.js';
import { createPattern, GLAZE } from './glaze.js';

export default defineScenario({
  name: 'materials',
  params: { variant: ['per-instance', 'master'], n: [15, 50, 100, 500] },
  controls: { variant: 'per-instance' },
  frames: { warmup: 2, measure: 5 },

  async setup({ canvas, params: { variant, n }, random }) {
    const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
    const context = canvas.getContext('webgpu');
    if (!device || !context) throw new Error('The materials scenario needs WebGPU.');
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });

    const renderer = new MaterialRenderer(device);
    const mesh = renderer.createMesh(beadMesh());
    const pattern = createPattern(device);
    const master = defineMaster(GLAZE);
    const looks = Array.from({ length: n }, (_, index) => ({
      tint: [0, 1, 2].map((channel) => (0.55 + 0.42 * Math.cos((5 * index) / n + 2.1 * channel + 3.6)) ** 2),
      metallic: random() < 0.3 ? 0.8 : 0,
      roughness: 0.25 + 0.3 * random(),
    }));
    const createMaterial = (look: (typeof looks)[number]) =>
      (variant === 'master' ? master.instance(look) : bakedMaster(GLAZE, look)).runtimeInstance({ pattern });

    const beads = looks.map((look, index) => {
      const [name, material] = [`bead ${index}`, createMaterial(look)];
      renderer.setInstance(name, material);
      return { index, name, mesh, material, materials: [name], transform: new Float32Array(16) };
    });

    return {
      frame(frame) {
        const time = frame / 60;
        for (const { index, material, transform } of beads) {
          placeBead(transform, index, n, time);
          material.set('glow', 0.5 + 0.45 * Math.sin(6 * time + index));
        }
        renderer.render({ ...STAGE, target: { color: context.getCurrentTexture() }, objects: beads });
      },
      dispose() {
        renderer.dispose();
        pattern.destroy();
      },
      tasks: {
        compileMaster: () => defineMaster(GLAZE),
        // What 15 more looks cost on the CPU: overrides of one master, or a compile each.
        createInstances: () => looks.slice(0, 15).map(createMaterial),
      },
    };
  },

  expect: [
    { where: { variant: 'master' }, metric: 'startup.pipelines', equals: 1, flatOver: 'n' },
    { where: { variant: 'master' }, metric: 'startup.shaderCompiles', equals: 1, flatOver: 'n' },
    { where: { variant: 'per-instance' }, metric: 'startup.pipelines', atLeast: ({ n }) => n },
    { where: { variant: 'per-instance' }, metric: 'startup.shaderCompiles', atLeast: ({ n }) => n },
    { metric: 'frame.pipelines', equals: 0 },
    { metric: 'frame.shaderCompiles', equals: 0 },
    { metric: 'frame.objectsCreated', equals: 0 },
    // One for each instance whose factor moved, one for the view and one for all transforms.
    { metric: 'frame.uploads', equals: ({ n }) => n + 2 },
    { metric: 'frame.draws', equals: ({ n }) => n },
    // The garbage is the descriptors of one pass and its view. An object or a changed factor makes none.
    { where: { variant: 'master' }, metric: 'frame.allocations', atMost: 30, flatOver: 'n' },
    { where: { variant: 'master' }, metric: 'frame.scriptOps', atMost: ({ n }) => 600 + 490 * n },
    { where: { variant: 'master' }, metric: 'startup.scriptOps', atMost: ({ n }) => 360_000 + 1800 * n },
    ...noLeaks({ variant: 'master' }),
    { metric: 'teardown.objectsKept', equals: 0 },
    { samePictureOver: 'variant' },
  ],
});
