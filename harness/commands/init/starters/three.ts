// A first scenario: put your own scene in `setup`. See node_modules/framegate/docs/scenarios.md.
import { defineScenario } from 'framegate';
import { BoxGeometry, Mesh, MeshNormalMaterial, PerspectiveCamera, Scene, WebGLRenderer } from 'three';

export default defineScenario({
  name: 'first',
  params: { n: [10, 100] },
  setup({ canvas, params, random }) {
    const renderer = new WebGLRenderer({ canvas });
    const camera = new PerspectiveCamera(50, canvas.width / canvas.height);
    camera.position.z = 6;
    const geometry = new BoxGeometry(0.3, 0.3, 0.3);
    const material = new MeshNormalMaterial();
    const scene = new Scene();
    for (let index = 0; index < params.n; index++) {
      const box = new Mesh(geometry, material);
      box.position.set(random() * 2 - 1, random() * 2 - 1, random() * 2 - 1);
      scene.add(box);
    }
    return {
      frame(index) {
        scene.rotation.y = index / 60;
        renderer.render(scene, camera);
      },
      dispose() {
        for (const each of [geometry, material, renderer]) each.dispose();
      },
    };
  },
  expect: [
    { metric: 'frame.draws', atMost: ({ n }) => n },
    { metric: 'frame.shaderCompiles', equals: 0 },
  ],
});
