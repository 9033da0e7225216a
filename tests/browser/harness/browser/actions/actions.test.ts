import { beforeAll, expect, test } from 'vitest';
import { inProcess } from '../../../../support/in-process.js';
import { casesOf, failingMetrics, leanConfig, PAINTER, pageScript } from '../../../../support/pages.js';
import { createProject } from '../../../../support/project.js';

const VIEWER = pageScript(`
paint(1);
const held = new Set();
let firstStamp;
addEventListener('pointermove', (event) => {
  if (event.buttons === 0) return;
  firstStamp ??= event.timeStamp;
  paint(event.clientX + Math.round((event.timeStamp - firstStamp) * 6));
});
addEventListener('wheel', ({ deltaY }) => requestAnimationFrame(() => paint(deltaY)), { passive: true });
addEventListener('keydown', ({ key }) => held.add(key));
addEventListener('keyup', ({ key }) => held.delete(key));
loop(() => held.size > 0 && paint(held.size));`);

const SHOP = pageScript(`
const button = document.body.appendChild(Object.assign(document.createElement('button'), { textContent: 'Go' }));
button.style.cssText = 'position: fixed; left: 0; top: 40px';
const compile = (source) => {
  const shader = gl.createShader(gl.VERTEX_SHADER);
  gl.shaderSource(shader, source);
  return shader;
};
const cache = new Map();
addEventListener('keydown', ({ key }) => {
  if (key === 'c' && !cache.has(key)) cache.set(key, gl.createTexture());
  if (key === 'l') gl.createBuffer(); // leak
  if (key === 'x') gl.compileShader(compile('void main() {}'));
});
button.onclick = () => {
  button.remove();
  for (const x of [1, 2]) gl.compileShader(compile('void main() { gl_PointSize = ' + x + '.; }')); // click
};
loop(() => paint(1));`);
const lineOf = (mark) => SHOP.split('\n').findIndex((line) => line.endsWith(`// ${mark}`)) + 1;

// The animation stands for any work that the harness cannot see. The observer needs a paint while the clock is held.
const LATE = pageScript(`
paint(1);
window.pending = 0;
addEventListener('keydown', () => {
  window.pending++;
  const observer = new ResizeObserver(() => { observer.disconnect(); window.pending--; paint(4); });
  document.body.animate({ opacity: 1 }, 150).finished.then(() => observer.observe(gl.canvas));
});`);

const TARGETS = `targets: [
  { target: 'viewer.js', actions: {
    drag: ({ drag }) => drag([10, 20], [40, 20], { frames: 3 }),
    wheel: ({ wheel }) => wheel([20, 20], 21, { frames: 3 }),
    keys: ({ keys }) => keys(['w', 'a'], { frames: 2 }),
  } },
  { target: 'shop.js', actions: {
    async click({ page, step }) { await page.keyboard.press('x'); await step(3); await page.click('button'); await step(2); },
    cache: ({ keys }) => keys('c', { frames: 1 }),
    async leak({ page, keys }) { await page.mouse.down(); await keys(['c', 'l'], { frames: 1 }); },
  } },
  { target: 'late.js', settled: () => window.pending === 0, actions: {
    async wait({ page, step }) { await step(); await page.keyboard.press('a'); await step(2); },
  } },
]`;

let project;
let cases;
beforeAll(async () => {
  project = inProcess(
    createProject({
      'painter.js': PAINTER,
      'viewer.js': VIEWER,
      'shop.js': SHOP,
      'late.js': LATE,
      'framegate.config.ts': leanConfig(TARGETS),
    }),
  );
  const { status, stdout } = await project.framegate('run', '--counts-only', '--explain', '--filter', 'action=');
  expect(status, stdout).toBe(0);
  cases = casesOf(project);
});

test.each([
  // Each move draws its x, and 100 more for each frame that its time stamp is after the first one's.
  ['drag', [20, 130, 240, 0]],
  ['wheel', [7, 7, 7]],
  ['keys', [2, 2, 0]],
])('each event of the %s gesture lands in its own frame', (action, draws) => {
  const { metrics, series } = cases[`viewer/action=${action}`].head;
  expect(series.draws).toEqual(draws);
  expect(metrics['peak.draws']).toBe(Math.max(...draws));
  expect(metrics['frame.draws']).toBe(draws.reduce((sum, each) => sum + each) / draws.length);
});

test('a compile on the first click shows in that frame, with its line alone', () => {
  const { head, findings } = cases['shop/action=click'];
  expect(head.series.shaderCompiles).toEqual([1, 0, 0, 2, 0]);
  expect(findings.filter(({ metric }) => metric.endsWith('shaderCompiles'))).toMatchObject([
    {
      kind: 'advice',
      message: expect.stringContaining('frame 4 of 5 compiles 2 shaders. Also in frame 1.'),
      sites: [{ file: 'shop.js', line: lineOf('click'), count: 2 }],
    },
  ]);
});

test.each([
  ['cache', 'as a cache does'],
  ['click', 'could not be repeated'],
])('what the %s action keeps is not called a leak', (action, note) => {
  const { head, findings, notes } = cases[`shop/action=${action}`];
  expect(head.metrics['frame.objectsKept']).toBeGreaterThan(0);
  expect(JSON.stringify(findings)).not.toMatch(/leak/i);
  expect(notes.join()).toContain(note);
});

test('growth that goes on is a leak, and the cache beside it is in neither its size nor its lines', () => {
  expect(cases['shop/action=leak'].findings).toMatchObject([
    {
      fails: false,
      metric: 'frame.objectsKept',
      message: expect.stringMatching(/^Leak: 1 GPU object .* each time/),
      sites: [{ file: 'shop.js', line: lineOf('leak') }],
    },
  ]);
});

test("the clock holds for the page's own condition", () => {
  expect(cases['late/action=wait'].head.series.draws).toEqual([0, 4, 0]);
});

test('an action that draws more fails the gate', async () => {
  const run = (...more) => project.framegate('run', '--counts-only', '--filter', 'viewer/action=wheel', ...more);
  expect((await run('--update')).status).toBe(0);
  project.edit('viewer.js', 'paint(deltaY)', 'paint(deltaY + 1)');
  expect((await run()).status).toBe(1);
  expect(failingMetrics(project.result().cases[0])).toContain('frame.draws');
});
