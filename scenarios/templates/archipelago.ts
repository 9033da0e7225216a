import { Color, DirectionalLight, Fog, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { GOLDEN_ANGLE } from '../common/golden-angle.js';
import type { Fleet } from './fleet.js';
import { CLIP_SECONDS } from './windmill.js';

const SKY = 0x5fa8e0;

/** A renderer that its canvas holds, by the listeners for a lost context, only until `signal` aborts. */
function createRenderer(canvas: HTMLCanvasElement, signal: AbortSignal): WebGLRenderer {
  const listen = canvas.addEventListener.bind(canvas);
  canvas.addEventListener = (type: string, listener: EventListener) => listen(type, listener, { signal });
  const renderer = new WebGLRenderer({ canvas });
  Reflect.deleteProperty(canvas, 'addEventListener');
  return renderer;
}

/** Spreads `n` isles over a disc that is wholly in view, smaller as they are more. Returns what draws them. */
export function createArchipelago(canvas: HTMLCanvasElement, fleet: Fleet, n: number, random: () => number) {
  const size = 0.78 / n ** 0.43;
  for (let at = 0; at < n; at++) {
    const { root } = fleet.spawn(random() * CLIP_SECONDS);
    const radius = Math.sqrt(at / n);
    const angle = at * GOLDEN_ANGLE;
    root.position.set(radius * Math.cos(angle), (random() - 0.8) * 1.5 * size, 1.6 * radius * Math.sin(angle));
    root.rotation.y = random() * 1.4 - 0.5;
    root.scale.setScalar(size * (0.85 + 0.3 * random()));
  }

  const sun = new DirectionalLight(0xffeccc, 2.6);
  sun.position.set(1.6, 2, 2.4);
  const scene = new Scene().add(fleet.root, sun, new HemisphereLight(0xcfe6ff, 0xffe2c0, 1.3));
  scene.background = new Color(SKY);
  scene.fog = new Fog(SKY, 4.4, 9);
  const camera = new PerspectiveCamera(30, canvas.width / canvas.height, 1, 10);
  camera.position.set(0, 2.2, 4.3);
  camera.lookAt(0, -0.15, 0);
  const listening = new AbortController();
  let renderer: WebGLRenderer | undefined = createRenderer(canvas, listening.signal);
  return {
    draw: () => renderer?.render(scene, camera),
    /**
     * Leaves the renderer to the collector. Its own `dispose` frees every geometry and program, and would hide a leak.
     * Kept, it would read as one: its tables are as long as three's ids are high, which rise with each set-up.
     */
    release() {
      listening.abort();
      renderer = undefined;
    },
  };
}
