import { expect, test } from 'vitest';
import { judgeCase } from '../../../../harness/judge/case.js';
import { CaseCounter } from '../../../../harness/pipeline/case-counter.js';
import { countJudgeConfirm } from '../../../../harness/pipeline/counting.js';
import { countsOf, measured } from '../../../support/measurements.js';

const instruments = [{ id: 'calls' }];

/** A counter whose loads draw this many times, in turn; the last value repeats. An error fails that load. */
function counter(id, loads, more = {}) {
  const planned = { id, scenario: id, params: {}, kind: 'scenario', checks: [], settings: {} };
  const pool = {
    async counting() {
      const draws = loads[made.loads++] ?? loads.at(-1);
      if (draws instanceof Error) throw draws;
      return countsOf({ 'frame.draws': draws, ...more }, made.loads > 1 && { causes: {} });
    },
  };
  const made = Object.assign(new CaseCounter({ pool, instruments }, planned), { loads: 0 });
  return made;
}

/** Every case has a baseline of two draws. */
async function count(items, rules = {}, progress = () => {}, onDoubt = undefined) {
  const results = await countJudgeConfirm({ instruments, progress, onDoubt, pool: { size: 1 } }, items, {
    readStored: async () => ({ measurement: measured({ 'frame.draws': 2 }) }),
    judge: ({ head }, counts, stored, judging) => judgeCase(head.planned, counts, stored, judging),
    ...rules,
  });
  return results.map(({ judged }) => judged);
}

test.each([
  ['an unchanged case', [2], {}, 'pass', 1],
  ['a gain', [1], {}, 'pass', 1],
  ['a rise', [3], {}, 'fail', 2],
  ['a rise that does not repeat', [3, 2], {}, 'pass', 5],
  ['an unstable count far above its baseline', [30, 31], {}, 'fail', 5],
  ['a rise in a count known to be unstable', [3, 3, 3, 2], { isKnownUnstable: () => true }, 'pass', 5],
  ['a case being recorded', [2], { confirmsAll: true }, 'pass', 2],
  ['a load that fails', [new Error('Lost')], { confirmsAll: true }, 'error', 1],
  ['a second load that fails', [3, new Error('Lost'), 2], {}, 'error', 2],
])('%s, with loads of %j', async (_, loads, rules, verdict, taken) => {
  const head = counter('a', loads);
  const [judged] = await count([{ head }], rules);
  expect([judged.verdict, head.loads]).toEqual([verdict, taken]);
});

test('a baseline that cannot be read is an error of that case alone', async () => {
  const readStored = async ({ head }) => (head.planned.id === 'a' ? Promise.reject(new Error('Damaged')) : undefined);
  const items = ['a', 'b'].map((id) => ({ head: counter(id, [2]) }));
  expect(await count(items, { readStored })).toMatchObject([
    { verdict: 'error', error: 'Damaged' },
    { verdict: 'new' },
  ]);
});

test('a comparison confirms both sides of a doubtful case, and no other', async () => {
  const items = [2, 3].map((draws) => ({ base: counter(`n${draws}`, [2]), head: counter(`n${draws}`, [draws]) }));
  const said = [];
  await count(items, {}, (line) => said.push(line));
  expect(said).toEqual(['counted 1/2  n2', 'counted 2/2  n3', 'counted again  n3']);
  expect(items.flatMap(({ base, head }) => [base.loads, head.loads])).toEqual([1, 1, 2, 2]);
});

test('counts that the baselines lack pass, with one note between the cases that have them', async () => {
  const items = [{ 'frame.stalls': 9 }, { 'frame.vertices': 9 }, {}].map((more) => ({ head: counter('a', [2], more) }));
  const cases = await count(items, { describeUngated: (metrics) => `Lacks ${metrics}` });
  const told = ['pass', ['Lacks frame.stalls, frame.vertices']];
  expect(cases.map(({ verdict, notes }) => [verdict, notes])).toEqual([told, told, ['pass', undefined]]);
});

test('a case that would fail is told of after its first load, and no other case is', async () => {
  const items = [2, 3].map((draws) => ({ head: counter(`n${draws}`, [draws]) }));
  const told = [];
  await count(items, {}, undefined, ({ id, verdict }) => told.push([id, verdict, items[1].head.loads]));
  expect(told).toEqual([['n3', 'fail', 1]]);
});

test.each([
  ['other frames', (head) => head.useFrames({ warmup: 90 }), true],
  ['a page found to be 2D', (head) => head.expectApi('2d'), true],
  ['an error', (head) => head.fail('Lost'), true],
  ['the same frames', (head) => head.useFrames({ warmup: 30 }), false],
])('a load begun ahead, after %s', (_, change, isCancelled) => {
  const signals = [];
  const pool = { counting: async (_work, signal) => signals.push(signal) };
  const head = new CaseCounter({ pool, instruments }, { settings: { warmup: 30, measure: 60 } });
  head.confirmAhead();
  change(head);
  expect(signals.map(({ aborted }) => aborted)).toEqual([isCancelled]);
});
