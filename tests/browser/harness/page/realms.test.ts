import { beforeAll, expect, test } from 'vitest';
import { decodePng } from '../../../../harness/model/png.js';
import { inProcess } from '../../../support/in-process.js';
import { casesOf, PAINTER, pageScript, smallConfig } from '../../../support/pages.js';
import { createProject } from '../../../support/project.js';

const viaWorker = (worker, more = '') => `
  import { addCanvas, loop } from './painter.js';
  const canvas = addCanvas().transferControlToOffscreen();
  const worker = new Worker(new URL('./${worker}', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => { if (data !== 'hello') throw new Error('a foreign message'); };
  worker.postMessage(canvas, [canvas]);
  ${more}`;
const GPU_WORKER = `
  onmessage = async ({ data: canvas }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const context = canvas.getContext('webgpu');
    context.configure({ device, format: 'rgba8unorm' });
    const module = device.createShaderModule({ code: \`
      @vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i & 1), f32(i / 2), 0, 1); }
      @fragment fn f() -> @location(0) vec4f { return vec4f(1); }\` });
    const pipeline = await device.createRenderPipelineAsync({ layout: 'auto', vertex: { module }, fragment: { module, targets: [{ format: 'rgba8unorm' }] } });
    (function frame() {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: 'clear', storeOp: 'store' }] });
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
      requestAnimationFrame(frame);
    })();
  };`;

const ADD_FRAME = `const addFrame = (src = '') =>
  document.body.appendChild(Object.assign(document.createElement('iframe'), { src }));`;

const PAGES = {
  'two.js': pageScript('const other = painter(addCanvas()); loop(() => { paint(1); other.paint(2); });'),
  'throwaway.js': pageScript(`
    addCanvas().getContext('webgl').getExtension('WEBGL_lose_context').loseContext();
    loop(() => paint(1));`),
  'caveat.js': `import { addCanvas, loop, painter } from './painter.js';
    const { gl, paint } = painter(addCanvas(), { failIfMajorPerformanceCaveat: true });
    loop(() => paint(devicePixelRatio + Number(gl.getContextAttributes().failIfMajorPerformanceCaveat)));`,
  'reader.js': pageScript(`
    gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
    loop(() => paint(1));`),
  'framed.html': '<iframe src="inner.html"></iframe><iframe src="inner.html?again"></iframe>',
  'reloaded.js': pageScript(`${ADD_FRAME} addFrame().contentDocument.location.reload(); loop(() => paint(1));`),
  'removed.js': pageScript(`${ADD_FRAME} loop(() => { addFrame().remove(); paint(1); });`),
  'navigated.js': pageScript(`${ADD_FRAME}
    const frame = addFrame('inner.html');
    frame.addEventListener('load', () => { frame.src = 'inner.html?again'; }, { once: true });
    loop(() => paint(1));`),
  'worker.js': viaWorker('drawing-worker.ts'),
  'told.js': viaWorker('told-worker.js', "loop(() => worker.postMessage('draw'));"),
  'gpu.js': viaWorker('gpu-worker.js'),
  'nested.js': pageScript(`
    let count = 1;
    new Worker('outer-worker.js').onmessage = ({ data }) => { count = data; };
    loop(() => paint(count));`),
  'answers.js': pageScript(`
    const source = 'onmessage = ({ data }) => { let sum = 0; for (let i = 0; i < 2e7; i++) sum += i % 3; postMessage([data, sum]); }';
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    new Worker(URL.createObjectURL(new Blob(['close()'])));
    new Worker(URL.createObjectURL(new Blob(['for (;;);']))).terminate();
    let asked = 0, answered = 0;
    worker.onmessage = ({ data }) => { answered = data[0]; };
    loop(() => { paint(1 + asked - answered); worker.postMessage(++asked); });`),
};

let cases;
beforeAll(async () => {
  const project = inProcess(
    createProject({
      ...PAGES,
      'painter.js': PAINTER,
      'inner.html': '<body><script type="module" src="inner.js"></script>',
      'inner.js': pageScript('loop(() => paint(2));'),
      'drawing-worker.ts': `import { loop, painter } from './painter.js';
      onmessage = ({ data }: MessageEvent) => { const { paint } = painter(data); loop(() => paint(3)); postMessage('hello'); };`,
      'told-worker.js': `import { painter } from './painter.js';
      let made;
      onmessage = ({ data }) => { if (data === 'draw') made.paint(2); else made = painter(data); };`,
      'gpu-worker.js': GPU_WORKER,
      'outer-worker.js':
        "with (self) new Worker('inner-worker.js', { type: 'module' }).onmessage = ({ data }) => postMessage(data);",
      'inner-worker.js': "import('./lazy.js').then(({ count }) => postMessage(count));",
      'lazy.js': `export const count = 5; export const padding = [${'1,'.repeat(1e6)}];`,
      'framegate.config.ts': smallConfig('instruments: { heap: false }'),
    }),
  );
  const { status, stdout } = await project.framegate('run', ...Object.keys(PAGES));
  expect(status, stdout).toBe(0);
  cases = casesOf(project);
});

test.each([
  ['two', 'webgl2', 3],
  ['throwaway', 'webgl2', 1],
  ['caveat', 'webgl2', 1],
  ['framed', 'webgl2', 4],
  ['reloaded', 'webgl2', 1],
  ['removed', 'webgl2', 1],
  ['navigated', 'webgl2', 3],
  ['worker', 'webgl2', 3],
  ['told', 'webgl2', 2],
  ['gpu', 'webgpu', 1],
  ['nested', 'webgl2', 5],
  ['answers', 'webgl2', 1],
])('the %s page is counted, pictured and timed on %s', (name, api, draws) => {
  const { head } = cases[name];
  expect(head).toMatchObject({ api, adapter: expect.stringMatching(/swiftshader/i) });
  expect(head.metrics).toMatchObject({ 'frame.draws': draws, 'peak.draws': draws });
  expect(head.picture).toBeDefined();
  expect(head.metrics['time.frame']).toBeGreaterThan(0);
  expect(head.metrics['time.firstFrame']).toBeGreaterThan(0);
});

test('several canvases stand side by side in the picture', () => {
  expect(decodePng(cases.two.head.picture)).toMatchObject({ width: 128, height: 64 });
});

test("only a page that reads the adapter's name is warned of it", () => {
  expect(cases.reader.notes.join()).toContain("reads the adapter's name");
  expect(cases.two.notes).toBeUndefined();
  expect(cases.gpu.notes).toBeUndefined();
});
