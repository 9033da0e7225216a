import { defineScenario } from 'framegate';
import { Application, Mesh, state, Vector3d, video, WebGLRenderer } from 'melonjs';
import { cube, panelImage } from '../common/artwork.js';
import { waitForGpu } from '../common/context.js';
import { createGlobe } from '../common/globe.js';

const X_AXIS = new Vector3d(1, 0, 0);
const Y_AXIS = new Vector3d(0, 1, 0);

/** Starts the engine on WebGL with its own loop stopped, so that each measured frame draws exactly once. */
async function startEngine(canvas: HTMLCanvasElement): Promise<{ app: Application; renderer: WebGLRenderer }> {
  const app = new Application(canvas.width, canvas.height, {
    canvas,
    renderer: video.WEBGL,
    failIfMajorPerformanceCaveat: false,
    antiAlias: false,
    consoleHeader: false,
    physic: 'none',
  });
  // Version 19 starts in the constructor; version 20 waits to be told.
  if (!app.isInitialized) await app.init();
  const { renderer } = app;
  if (!(renderer instanceof WebGLRenderer)) {
    throw new Error('melonJS fell back to Canvas 2D, which has no mesh batcher to measure. Run `framegate doctor`.');
  }
  state.stop();
  return { app, renderer };
}

/** melonJS does not light these meshes, so each face takes a strip of the texture in a shade of its own. */
function shadedFaces(): { texture: HTMLCanvasElement; uvs: number[] } {
  const panel = panelImage();
  const texture = Object.assign(document.createElement('canvas'), { width: panel.width * 4, height: panel.height });
  const context = texture.getContext('2d');
  if (!context) throw new Error('This browser gave no 2D context to paint the texture with.');
  for (const strip of [0, 1, 2]) {
    context.putImageData(panel, strip * panel.width, 0);
    context.fillStyle = `rgb(0 0 0 / ${strip * 0.22})`;
    context.fillRect(strip * panel.width, 0, panel.width, panel.height);
  }
  const uvs = cube().uvs.map((value, at) => (at % 2 ? value : ((Math.floor(at / 8) % 3) + value) / 4));
  return { texture, uvs };
}

export default defineScenario({
  name: 'melonjs-mesh',
  params: { n: [15, 50, 100, 500] },
  frames: { warmup: 2, measure: 4 },
  async setup({ canvas, params, random }) {
    const { app, renderer } = await startEngine(canvas);
    app.world.autoSort = false;
    const globe = createGlobe(params.n, random);
    const reach = (canvas.width * 0.47) / (1 + globe.radius);
    const side = (2 * globe.radius) / Math.sqrt(3);
    const size = side * reach;
    const { positions, indices } = cube();
    const faces = shadedFaces();
    const cubes = globe.satellites.map((satellite) => {
      const mesh = new Mesh(0, 0, { vertices: positions, indices, ...faces, width: size, height: size });
      mesh.tint.setFloat(...satellite.color);
      app.world.addChild(mesh);
      return { satellite, mesh };
    });
    renderer.backgroundColor.setColor(10, 13, 28);

    function move(index: number): void {
      globe.move(index);
      for (const { satellite, mesh } of cubes) {
        const [x, y, z] = satellite.position;
        mesh.pos.x = canvas.width / 2 + x * reach;
        mesh.pos.y = canvas.height / 2 - y * reach;
        mesh.depth = z * reach;
        // `depth` only orders the draws. The depth buffer sees what this matrix gives, from -1 to 1.
        mesh.projectionMatrix
          .identity()
          .translate(0, 0, -z / 2)
          .scale(1, 1, -side / 2);
        mesh.currentTransform.identity().rotate(satellite.pitch, X_AXIS).rotate(satellite.yaw, Y_AXIS);
      }
      // The engine's own sort waits for a timer, and `sortNow` is not in version 19.5.
      app.world.getChildren().sort((a, b) => b.depth - a.depth);
      app.world.update(1000 / 60);
    }

    const ten = cubes.slice(0, 10);
    return {
      frame(index) {
        move(index);
        app.repaint();
        app.draw();
      },
      dispose: () => app.destroy(false),
      tasks: {
        tenMeshes() {
          renderer.clear();
          for (const { mesh } of ten) mesh.draw(renderer);
          renderer.flush();
          waitForGpu(renderer.gl);
        },
      },
    };
  },
  expect: [
    { metric: 'frame.depthClears', equals: 1 },
    { metric: 'frame.vertices', equals: ({ n }) => 36 * n },
    { metric: 'frame.draws', equals: ({ n }) => n },
    { metric: 'frame.objectsCreated', equals: 0 },
    { metric: 'frame.heapKept', equals: 0 },
    // melonJS's own leak: each renderable takes vectors from a pool that holds them for good, and never returns them.
    // That is 1.1 kB a mesh, and up to 0.5 kB more in a set-up in which the pool's maps double.
    { metric: 'teardown.heapKept', atMost: ({ n }) => 1600 * (n + 1) },
    // `destroy` gives up the whole context, so this cannot show a leak of single objects.
    { metric: 'teardown.objectsKept', equals: 0 },
  ],
});
