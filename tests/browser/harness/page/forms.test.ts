import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inProcess } from '../../../support/in-process.js';
import { casesOf, leanConfig, PAINTER, pageScript } from '../../../support/pages.js';
import { createProject } from '../../../support/project.js';

/** A module that exports `four`, a function that returns 4. */
const WASM = Buffer.from('0061736d010000000105016000017f0302010007080104666f757200000a0601040041040b', 'hex');
const START = `document.body.appendChild(Object.assign(document.createElement('button'), { onclick: () => loop(() => paint(6)) }));`;

const project = inProcess(
  createProject({
    'painter.js': PAINTER,
    'dist/index.html': '<body><script type="module" src="/assets/app.js"></script>',
    'dist/assets/painter.js': PAINTER,
    'dist/assets/app.js': "import('./chunk.js');",
    'dist/assets/chunk.js': pageScript(
      "loop(() => paint(location.pathname === '/' ? 1 : Number(location.search.slice(1))));",
    ),
    'maps/page.html': `<body><script type="importmap">{ "imports": { "kit": "../node_modules/kit/index.js" } }</script>
    <script type="module">import { addCanvas, loop, painter } from 'kit'; const { paint } = painter(addCanvas()); loop(() => paint(2));</script>`,
    'node_modules/kit/index.js': `${PAINTER}\nexport const beside = new URL('./count.txt', import.meta.url);`,
    'node_modules/kit/count.txt': '5',
    'node_modules/react/jsx-runtime.js': 'export const jsx = (_, props) => props;',
    'vite/index.html':
      '<body><!-- <script type="module" src="/gone.js"></script> --><script type="module" src="/src/main.js"></script>',
    'vite/src/main.js': `import { addCanvas, beside, loop, painter } from 'kit';
    import logo from '/logo.svg';
    const { paint } = painter(addCanvas());
    const count = Number(await (await fetch(beside)).text()) + (await (await fetch(logo)).text()).length + Number(import.meta.env.PROD);
    loop(() => paint(count));`,
    'vite/public/logo.svg': '<svg/>',
    'game/index.html': '<body><script type="module" src="main.js"></script>',
    'game/main.js': `${PAINTER} const count = await (await fetch('levels/1.json')).json();
    const { paint } = painter(addCanvas()); loop(() => paint(count));`,
    'game/public/levels/1.json': '11',
    'inline.html': `<body>\n\n<script type="module">\nimport { addCanvas, loop, painter } from 'kit';
    const { gl, paint } = painter(addCanvas());\nloop(() => { paint(3);\ngl.getError(); });</script>`,
    'src/painter.js': PAINTER,
    'src/main.tsx': pageScript(`
    import shader from './a.frag';
    import raw from './data.json?raw';
    import model from './model.glb';
    import wasm from './four.wasm';
    import table from './levels.csv';
    import { eight } from 'numbers';
    import './style.css';
    const text = async (url: string | URL) => (await fetch(url)).text();
    const { instance } = await WebAssembly.instantiateStreaming(fetch(wasm));
    const found = [shader, raw, await text(model), await text(new URL('./model.glb', import.meta.url)), table, instance.exports.four(),
      getComputedStyle(document.body).zIndex, (<mesh count={7} />).count, eight, NINE].join();
    if (found !== 'void main() {},[1],glTF,glTF,a;b,4,6,7,8,9') throw new Error(found);
    loop(() => paint(4));`),
    'src/a.frag': 'void main() {}',
    'src/data.json': '[1]',
    'src/model.glb': 'glTF',
    'src/levels.csv': 'a;b',
    'src/four.wasm': WASM,
    'src/numbers.ts': 'export const eight: number = 8;',
    'src/style.css': 'body { z-index: 6; }',
    'demo/page.html': '<body><script type="module" src="../lib/my%20app.js?v=3"></script>',
    'demo/lib/my app.js': 'throw new Error("the wrong file");',
    'lib/painter.js': PAINTER,
    'lib/my app.js': pageScript("if (location.hash) import('./debug.js'); loop(() => paint(9));"),
    '.output/hidden.html': '<body><script type="module" src="app.js"></script>',
    '.output/app.js': `${PAINTER} const { paint } = painter(addCanvas()); loop(() => paint(10));`,
    'clears.js': pageScript('loop(() => paint(0));'),
    'start.js': pageScript(START),
    'ready.js': pageScript(
      'let frame = 0; loop(() => { window.isReady = ++frame >= 20; paint(frame > 20 ? 7 : 1); });',
    ),
  }),
);

const server = createServer(sirv(project.path('dist'), { dev: true }));
let cases;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  project.write({
    'framegate.config.ts': leanConfig(`
      alias: { numbers: './src/numbers.ts' }, define: { NINE: '9' }, loader: { '.csv': 'text' },
      targets: ['dist', 'dist/../maps/page.html', 'vite/index.html', 'inline.html', 'src/main.tsx', 'http://127.0.0.1:${server.address().port}/',
        { target: 'dist', name: 'route', path: '/viewer/car?5', expect: [{ metric: 'frame.draws', equals: () => 5 }] },
        { target: 'dist/index.html', name: 'deployed', path: '?8' },
        'game/index.html', 'demo/page.html', { target: '.output/hidden.html', name: 'hidden' }, { target: 'clears.js', allow: 'blank' },
        { target: 'start.js', prepare: (page) => page.click('button') },
        { target: 'ready.js', ready() { return window.isReady; } }]`),
  });
  const { status, stdout } = await project.framegate('run', '--counts-only', '--explain');
  expect(status, stdout).toBe(0);
  cases = casesOf(project);
});
afterAll(() => server.close());

test.each([
  ['a built folder, as the root of its site', 'dist', 1],
  ['a page with an import map', 'maps-page', 2],
  ["a Vite project's source page", 'vite', 12],
  ['a page in a subfolder with a relative URL into its public/', 'game', 11],
  ['an inline module that imports a package', 'inline', 3],
  ['a TSX entry with shaders, models, CSS and wasm', 'src-main', 4],
  ['a URL', '127.0.0.1', 1],
  ["a single-page app's route", 'route', 5],
  ["a built site's HTML file", 'deployed', 8],
  ['a page that loads from above its folder', 'demo-page', 9],
  ['a page in a hidden folder', 'hidden', 10],
  ['a page that only clears, where that is allowed', 'clears', 0],
  ['a page that waits for a click', 'start', 6],
  ['a page with a ready condition', 'ready', 7],
])('%s is measured', (_, id, draws) => {
  expect(cases[id].head.metrics['frame.draws']).toBe(draws);
});

test('a line of an inline script is given as the line of its HTML file', () => {
  const stall = cases.inline.findings.find(({ metric }) => metric === 'frame.stalls');
  expect(stall.sites[0]).toMatchObject({ file: 'inline.html', line: 7 });
});
