// The page that `doctor` measures: the same small scene on the API that the address's hash names.
const SIDE = 256;
const DRAWS = 200;

const canvas = document.body.appendChild(
  Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE }),
);

function webgl(): () => void {
  const gl = canvas.getContext('webgl2', { antialias: false });
  if (!gl) throw new Error('The browser gave no WebGL 2 context.');
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, 'uniform vec2 at; void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 24.; }'],
    [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(gl_PointCoord, 1, 1); }'],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const at = gl.getUniformLocation(program, 'at');
  return () => {
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (let draw = 0; draw < DRAWS; draw++) {
      // Stands for an engine's own work, which gives `time.cpu` something to measure.
      let angle = draw;
      for (let round = 0; round < 200; round++) angle += Math.sin(angle + round);
      gl.uniform2f(at, (draw / DRAWS) * Math.cos(angle), (draw / DRAWS) * Math.sin(angle));
      gl.drawArrays(gl.POINTS, 0, 1);
    }
  };
}

async function webgpu(): Promise<() => void> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('The browser gave no WebGPU adapter.');
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const module = device.createShaderModule({
    code: `
      @vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index & 1) * .5, f32(index / 2) * .5, 0, 1);
      }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`,
  });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  return () => {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    for (let draw = 0; draw < DRAWS; draw++) pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}

function loop(draw: () => void): void {
  requestAnimationFrame(() => {
    draw();
    loop(draw);
  });
}

if (location.hash === '#WebGL') loop(webgl());
if (location.hash === '#WebGPU') void webgpu().then(loop);

export {};
