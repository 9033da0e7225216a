import { WebGPURenderer } from 'three/webgpu';

export type Backend = 'webgpu' | 'webgl2';

/** Without WebGPU three only warns and uses WebGL2, which would be measured under the wrong name. */
export async function createRenderer(canvas: HTMLCanvasElement, backend: Backend): Promise<WebGPURenderer> {
  const renderer = await new WebGPURenderer({ canvas, forceWebGL: backend === 'webgl2' }).init();
  const actual = 'isWebGPUBackend' in renderer.backend ? 'webgpu' : 'webgl2';
  if (actual !== backend) {
    throw new Error(
      `three fell back from ${backend} to ${actual}. Run "framegate doctor" to see this browser's adapters.`,
    );
  }
  return renderer;
}
