export function webgl2(canvas: HTMLCanvasElement, attributes?: WebGLContextAttributes): WebGL2RenderingContext {
  const gl = canvas.getContext('webgl2', { antialias: false, ...attributes });
  if (!gl) throw new Error('This browser gave no WebGL2 context. Run `framegate doctor` to see its adapters.');
  return gl;
}

const pixel = new Uint8Array(4);

/** Ends a task, so that its thousands of calls do not queue up GPU work. `finish()` does not wait in Chromium. */
export function waitForGpu(gl: WebGLRenderingContext): void {
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
}
