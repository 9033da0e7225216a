// A long job that a page slices by the clock, in each way that it can yield, against the same job done at once.
import { beforeAll, expect, test } from 'vitest';
import { casesOf, failingMetrics, PAINTER, pageScript } from '../../support/pages.js';
import { createProject } from '../../support/project.js';

const JOB = `let left = 0;
  const chunk = () => { for (let i = 0; i < 30000; i++) self.turn = i; left--; };
  const slice = (ms = BUDGET) => { for (const end = performance.now() + ms; left > 0 && performance.now() < end; ) chunk(); };
  const begin = (go) => setTimeout(() => { left = 200; go(); }, 4000);`;
const IDLE = 'loop(() => paint());';
const SLICED = {
  frames: 'begin(() => {}); loop(() => { if (left > 0) slice(); paint(); });',
  timeouts: `begin(function go() { slice(); if (left > 0) setTimeout(go); }); ${IDLE}`,
  messages: `const { port1, port2 } = new MessageChannel();
    const go = (port1.onmessage = () => { slice(); if (left > 0) port2.postMessage(0); }); begin(go); ${IDLE}`,
  scheduler: `begin(async () => { for (slice(); left > 0; slice()) await scheduler.yield(); }); ${IDLE}`,
};
const OTHERS = {
  idle: `const go = (deadline) => { while (left > 0 && deadline.timeRemaining() > 1) chunk(); if (left > 0) requestIdleCallback(go); };
    begin(() => requestIdleCallback(go)); ${IDLE}`,
  onlyTimed: `begin(() => { while (left > 0) { self.began = performance.now(); chunk(); } }); ${IDLE}`,
  action: 'onkeydown = () => { left = 200; slice(); }; loop(() => { if (left > 0) slice(); paint(); });',
};

let sliced;
let unsliced;
let output;
beforeAll(async () => {
  const pages = Object.entries({ ...SLICED, ...OTHERS }).map(([name, body]) => [
    `${name}.js`,
    `import { BUDGET } from './budget.js';\n${pageScript(`${JOB}\n${body}`)}`,
  ]);
  const project = createProject({
    ...Object.fromEntries(pages),
    'painter.js': PAINTER,
    'budget.js': 'export const BUDGET = 3;',
    'framegate.config.js': `const press = async ({ page, step }) => { await page.keyboard.press('a'); await step(60); };
      export default {
        viewport: { width: 64, height: 64 },
        frames: { warmup: 5, measure: 10 },
        targets: ${JSON.stringify(pages.map(([file]) => file))}.map((target) =>
          target === 'action.js' ? { target, actions: { press } } : target),
      };`,
  });
  const recorded = await project.framegate('run', '--counts-only', '--update');
  expect(recorded.status, recorded.stdout).toBe(0);
  sliced = casesOf(project);
  ({ stdout: output } = await project.edit('budget.js', '3', '3000').framegate('run', '--counts-only'));
  unsliced = casesOf(project);
});

const hitchOf = ({ head }) => head.metrics['cost.hitch'];

test.each(Object.keys(SLICED))(
  'a job that yields through %s is a hitch of one slice, and fails without slices',
  (name) => {
    expect(hitchOf(sliced[name])).toBeGreaterThan(2);
    expect(hitchOf(sliced[name])).toBeLessThan(4);
    expect(hitchOf(unsliced[name])).toBeGreaterThan(20);
    expect(failingMetrics(unsliced[name]), output).toEqual(['cost.hitch']);
  },
);

test('so is one that an action begins', () => {
  expect(hitchOf(sliced['action/action=press'])).toBeLessThan(8);
  expect(failingMetrics(unsliced['action/action=press']), output).toContain('cost.hitch');
});

test('work in idle callbacks is less than a hitch that fails', () => {
  expect(hitchOf(sliced.idle)).toBeLessThan(8);
});

test('a job that reads the clock, and goes on whatever it says, is a hitch as a whole', () => {
  expect(hitchOf(sliced.onlyTimed) / hitchOf(unsliced.frames)).toBeCloseTo(1, 1);
});
