import { WebGPURenderer } from 'three/webgpu';

export type Backend = 'webgpu' | 'webgl2';

let previous: WebGPURenderer | undefined;

/** Without WebGPU three only warns and uses WebGL2, which would be measured under the wrong name. */
export async function createRenderer(canvas: HTMLCanvasElement, backend: Backend): Promise<WebGPURenderer> {
  // A renderer's own `dispose` frees all that it ever drew, so in the scene's it would hide a leak of GPU objects. Its
  // animation loop keeps it alive, though, so it goes when the scenario is set up again.
  await previous?.dispose();
  const renderer = await new WebGPURenderer({ canvas, forceWebGL: backend === 'webgl2' }).init();
  previous = renderer;
  const actual = 'isWebGPUBackend' in renderer.backend ? 'webgpu' : 'webgl2';
  if (actual !== backend) {
    throw new Error(
      `three fell back from ${backend} to ${actual}. Run "framegate doctor" to see this browser's adapters.`,
    );
  }
  return renderer;
}
