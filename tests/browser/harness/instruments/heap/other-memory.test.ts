import { beforeAll, describe, expect, it } from 'vitest';
import { casesOf, PAINTER, pageScript, smallConfig } from '../../../../support/pages.js';
import { createProject } from '../../../../support/project.js';
import { assemble, bytesLiteral } from '../../../../support/wasm.js';

/** A module that exports its memory as `m`, and `g`, which grows that by a page. */
const GROWER = [
  [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 127, 3, 2, 1, 0, 5, 3, 1, 0, 1],
  [7, 9, 2, 1, 103, 0, 0, 1, 109, 2, 0, 10, 8, 1, 6, 0, 65, 1, 64, 0, 11],
].flat();

/** `take(n)` hands out the next n bytes of a memory that never grows, and `peek` only reads. Go has a `resume` too. */
const BUMPER = assemble(`(memory (export "memory") 200) (global $top (mut i32) (i32.const 1024))
  (func (export "take") (param i32) (global.set $top (i32.add (global.get $top) (local.get 0))) (i32.store (global.get $top) (i32.const 1)))
  (func (export "peek") (export "resume") (result i32) (i32.load (global.get $top)))`);

const FILES = {
  'painter.js': PAINTER,
  'outside.js': pageScript(`const memory = new WebAssembly.Memory({ initial: 1 });
    const { instance } = await WebAssembly.instantiate(new Uint8Array([${GROWER}]));
    const worker = new Worker(new URL('./grower.js', import.meta.url));
    const files = [], sounds = [], bitmaps = [], pictures = [];
    let frame = 0;
    loop(() => {
      paint();
      memory.grow(2);
      instance.exports.g();
      worker.postMessage(0);
      URL.createObjectURL(new Blob([new Uint8Array(30000)]));
      files.push(new File([new Uint8Array(20000)], 'shot'));
      sounds.push(new AudioBuffer({ length: 3000, sampleRate: 8000 }));
      createImageBitmap(new ImageData(50, 50)).then((bitmap) => bitmaps.push(bitmap));
      const picture = new Image();
      picture.src = \`data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="40" height="50" id="\${frame++}"/>\`;
      pictures.push(picture);
    });`),
  'grower.js': `const memory = new WebAssembly.Memory({ initial: 1 });
    onmessage = () => memory.grow(3);`,
  'sender.js': 'onmessage = () => postMessage({ blob: new Blob([new Uint8Array(5000)]) });',
  'text.js':
    pageScript(`document.body.insertAdjacentHTML('beforeend', '<p id="log" hidden>.</p><p id="feed" hidden></p><span hidden></span>');
    const [log, feed, tagged] = document.querySelectorAll('p, span');
    const bumper = new WebAssembly.Instance(new WebAssembly.Module(${bytesLiteral(BUMPER)})).exports;
    const aside = document.createElement('pre'), shadow = tagged.attachShadow({ mode: 'closed' });
    const worker = new Worker(new URL('./sender.js', import.meta.url)), received = [];
    worker.onmessage = ({ data }) => received.push(data.blob);
    loop(() => {
      paint();
      worker.postMessage(0);
      bumper.take(1200);
      bumper.peek();
      log.firstChild.appendData('x'.repeat(900));
      feed.innerHTML += '<b>' + 'x'.repeat(93) + '</b>';
      tagged.setAttribute('data-trail', tagged.dataset.trail + 'x'.repeat(700));
      aside.textContent += 'x'.repeat(400);
      shadow.innerHTML += '&#120;'.repeat(300);
    });`),
  // Everything that it makes is freed, though the instruments take note of it all.
  'tidy.js': pageScript(`const { revokeObjectURL } = URL;
    const worker = new Worker(new URL('./maker.js', import.meta.url));
    worker.onmessage = ({ data }) => revokeObjectURL(data);
    new Worker(new URL('./sleeper.js', import.meta.url));
    const list = document.body.appendChild(document.createElement('ul'));
    loop(() => {
      paint();
      worker.postMessage(0);
      revokeObjectURL(URL.createObjectURL(new Blob([new Uint8Array(1e5)])));
      new WebAssembly.Memory({ initial: 4 });
      new AudioBuffer({ length: 3000, sampleRate: 8000 });
      createImageBitmap(new ImageData(50, 50));
      list.replaceChildren(...Array.from({ length: 30 }, () => document.createElement('li')));
      for (let i = 0; i < 10; i++) {
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4, 4, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(64));
        gl.deleteTexture(texture);
      }
    });`),
  'maker.js': 'onmessage = () => postMessage(URL.createObjectURL(new Blob([new Uint8Array(1e5)])));',
  'sleeper.js': 'onmessage = () => {};',
  'views.js': pageScript(`let view;
    addEventListener('keydown', () => {
      view?.gl.canvas.remove();
      view?.worker.terminate();
      view = { ...painter(addCanvas()), worker: new Worker(new URL('./sleeper.js', import.meta.url)) };
    });
    loop(() => { paint(); view?.paint(); });`),
  'framegate.config.js': smallConfig(`targets: ['outside.js', 'text.js', 'tidy.js', {
    target: 'views.js',
    actions: { async open({ page, step }) { await page.keyboard.press('o'); await step(10); } },
  }]`),
};

describe("memory outside V8's heap", () => {
  const project = createProject(FILES);
  let cases;
  const leakOf = (id) => cases[id].findings.find(({ metric }) => metric === 'frame.heapKept');
  const lineOf = (file, text) => FILES[file].split('\n').findIndex((line) => line.includes(text)) + 1;

  beforeAll(async () => {
    const { status, stdout } = await project.framegate('run', '--counts-only', '--explain');
    expect(status, stdout).toBe(0);
    cases = casesOf(project);
  });

  it.each([
    ['outside', 'outside.js', 'memory.grow', 2 * 65_536, 'WebAssembly.Memory'],
    ['outside', 'outside.js', 'instantiate', 65_536, 'WebAssembly.Memory'],
    ['outside', 'grower.js', 'memory.grow', 3 * 65_536, 'WebAssembly.Memory'],
    ['outside', 'outside.js', 'createObjectURL', 30_000, 'Blob held by an object URL'],
    ['outside', 'outside.js', 'new File', 20_000, 'File held by files[]'],
    ['outside', 'outside.js', 'new AudioBuffer', 12_000, 'AudioBuffer held by sounds[]'],
    ['outside', 'outside.js', 'createImageBitmap', 10_000, 'ImageBitmap held by bitmaps[]'],
    ['outside', 'outside.js', 'new Image()', 8000, '<img> held by pictures[]'],
    ['text', 'text.js', 'received.push', 5000, 'Blob held by received[]'],
    ['text', 'text.js', 'bumper.take', 1200, 'WebAssembly allocations'],
    ['text', 'text.js', 'appendData', 900, 'text held by <p#log>'],
    ['text', 'text.js', 'feed.innerHTML', 500, 'text held by <p#feed>'],
    ['text', 'text.js', 'setAttribute', 700, 'text held by <span>'],
    ['text', 'text.js', 'aside.textContent', 400, 'text held by a detached <pre>'],
    ['text', 'text.js', 'shadow.innerHTML', 300, 'text held by the shadow tree of <span>'],
  ])('is weighed and named: in %s, %s at %s', (id, file, code, bytes, name) => {
    const { sites, objects } = leakOf(id);
    const site = sites.find((each) => each.file === file && each.line === lineOf(file, code));
    expect(site?.count / bytes).toBeCloseTo(1, 1);
    expect(objects.map((each) => each.name)).toContain(name);
  });

  it('reads 0 where all is freed, whatever the instruments have noted', () => {
    expect(['tidy', 'views/action=open'].map((id) => cases[id].head.metrics['frame.heapKept'])).toEqual([0, 0]);
  });
});
