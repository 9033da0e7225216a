import { expect, test } from 'vitest';
import { compareTimes } from '../../../../harness/timing/side-by-side-times.js';
import { timedCases } from '../../../support/timed-cases.js';

const { browser, plan } = await timedCases();
/** Gross changes and a wide threshold give the same verdicts however busy the machine is. */
const LIMITS = { budget: 200, threshold: 2, risk: 0.05 };

const config = (more = '') =>
  `export default { targets: [{ target: 'app.ts', frames: { warmup: 2, measure: 4 }, viewport: { width: 32, height: 32 }, ${more} }] };`;
const app = (rounds, more = '') => `import { painter } from './painter.js';
const paint = painter(document.body.appendChild(document.createElement('canvas')));
function simulate(rounds: number) {
  let sum = 0;
  for (let round = 0; round < rounds; round++) sum += Math.sin(round);
  return sum;
}
requestAnimationFrame(function frame() {
  globalThis.sum = simulate(${rounds});
  paint();
  requestAnimationFrame(frame);
});
${more}`;
const page = async (source, more) => (await plan({ 'framegate.config.ts': config(more), 'app.ts': source })).at(-1);

test('more script work is slower, and its function is named', async () => {
  const sides = { base: await page(app(1000)), head: await page(`// moved\n${app(500_000)}`) };
  const progress = [];
  const onProgress = ({ pairs }) => progress.push(pairs);
  const [{ timing, findings, base, head }] = await compareTimes(browser, [sides], { ...LIMITS, onProgress });

  const failures = findings.filter(({ fails }) => fails);
  const [site] = failures.flatMap(({ sites = [] }) => sites);
  // Whether `Math.sin` is a call of its own depends on how far V8 has optimised the loop.
  expect(site).toMatchObject({ name: 'simulate', file: 'app.ts', line: expect.toBeOneOf([4, 6]) });
  expect(site.count).toBeGreaterThan(head.metrics['time.cpu'] / 2);
  expect(failures[0]).toMatchObject({ kind: 'timing', head: head.metrics[failures[0].metric] });
  expect(head.metrics['time.cpu'] / base.metrics['time.cpu']).toBeCloseTo(timing['time.cpu'].ratio);
  expect(head.series['time.frame']).toHaveLength(4);
  expect(Object.keys(timing)).toEqual(expect.arrayContaining(['time.frame', 'time.gpu', 'time.frameP95']));
  expect(base.metrics['time.firstFrame']).toBeGreaterThan(0);
  expect(progress).toEqual(Array.from({ length: timing['time.cpu'].pairs }, (_, index) => index + 1));
});

test('a slower task is found beside frames that are not', async () => {
  const scenario = (rounds) => `import { painter } from './painter.js';
    function sortKeys() {
      let sum = 0;
      for (let round = 0; round < ${rounds}; round++) sum += Math.sin(round);
      return sum;
    }
    export default {
      name: 'sorting', frames: { warmup: 1, measure: 2 }, viewport: { width: 32, height: 32 },
      setup: ({ canvas }) => ({ frame: painter(canvas), tasks: { sort: sortKeys } }),
    };`;
  const [[base], [head]] = await Promise.all([10, 1000].map((rounds) => plan({ 'a.scenario.ts': scenario(rounds) })));
  const [{ findings }] = await compareTimes(browser, [{ base, head }], LIMITS);
  expect(findings[0]).toMatchObject({ metric: 'task.sort', fails: true });
  expect(findings[0].sites[0]).toMatchObject({
    name: 'sortKeys',
    file: 'a.scenario.ts',
    line: expect.toBeOneOf([2, 4]),
  });
});

test('an action’s steps take turns, and are the frames that are timed', async () => {
  const log = [];
  const withAction = async (side, rounds) => ({
    ...(await page(
      app(`globalThis.isPressed ? ${rounds} : 0`, 'onmousedown = () => { globalThis.isPressed = true; };'),
    )),
    async action({ page, step }) {
      await page.mouse.click(5, 5);
      for (let frame = 0; frame < 6; frame++) {
        await step();
        log.push(side);
      }
    },
  });
  const sides = { base: await withAction('b', 500_000), head: await withAction('h', 0) };
  // The GPU's time for one point is all noise, and a pair in which it looked slower would be followed by more.
  const onePair = { ...LIMITS, runBudget: 0.01, decisive: 'time.cpu' };
  const [{ timing, findings, base, head }] = await compareTimes(browser, [sides], onePair);
  expect(timing['time.cpu']).toMatchObject({ pairs: 1, verdict: 'unsure' });
  expect(Math.min(...base.series['time.cpu'])).toBeGreaterThan(Math.min(...head.series['time.cpu']));
  expect(findings).toEqual([]);
  expect(head.series['time.cpu']).toHaveLength(6);
  expect(log).toHaveLength(12);
  expect(log.join('')).not.toMatch(/b{5}|h{5}/);
});

test('a side that fails is that case’s error, and leaves no page open', async () => {
  const base = await page(app(0));
  const head = await page(app(0, "setTimeout(() => { throw new Error('late'); }, 60);"));
  const [result] = await compareTimes(browser, [{ base, head }], LIMITS);
  expect(result).toEqual({ error: expect.stringMatching(/^The head failed while it was timed\. The page threw late/) });
  expect((await browser.get()).browserContexts()).toHaveLength(1);
});

test('a case that is too slow to time in full is judged on the frames that fit, and an action is an error', async () => {
  const long = (planned) => ({ ...planned, settings: { ...planned.settings, warmup: 100_000 } });
  const [base, head] = [long(await page(app(400_000))), long(await page(app(8_000_000)))];
  const [{ findings, notes }] = await compareTimes(browser, [{ base, head }], { ...LIMITS, budget: 0.01 });
  expect(findings[0]).toMatchObject({ kind: 'timing', fails: true });
  expect(notes).toEqual([expect.stringContaining('timed over 3 frames')]);

  const acting = { ...base, action: ({ step }) => step(2) };
  expect(await compareTimes(browser, [{ base: acting, head: acting }], LIMITS)).toEqual([
    { error: expect.stringMatching(/^It was not timed: a frame takes.*--counts-only/) },
  ]);
});
