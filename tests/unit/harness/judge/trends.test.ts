import { expect, it } from 'vitest';
import { hashOf, measurement, sampleCase, sampleRun, trendsOf } from '../../../support/sample-runs.js';

const night = (night, draws, ms, more = {}, adapter = 'SwiftShader') =>
  sampleRun([sampleCase('a', {}, { head: measurement({ 'frame.draws': draws, 'time.frame': ms }, { adapter }) })], {
    night,
    ...more,
  });
const valuesOf = (trends, metric) => trends.cases[0].metrics[metric].map(({ values }) => values);

it('never joins times from unlike machines, browsers or adapters', () => {
  const trends = trendsOf(night(4, 1, 14), [
    night(0, 1, 10),
    night(1, 1, 11, { machine: 'other' }),
    night(2, 1, 12, { browser: 'HeadlessChrome/157.0.0.0' }),
    night(3, 1, 13, {}, 'NVIDIA'),
  ]);
  expect(valuesOf(trends, 'time.frame')).toEqual([[10, 14], [13], [12], [11]]);
  expect(valuesOf(trends, 'frame.draws')).toEqual([[1, 1, 1, 1], [1]]);
});

it("keeps a count's series whole when a browser upgrade renames SwiftShader", () => {
  const named = (index, version) => night(index, 1, 1, {}, `ANGLE (Vulkan ${version} (SwiftShader Device))`);
  expect(valuesOf(trendsOf(named(1, '1.4'), [named(0, '1.3')]), 'frame.draws')).toEqual([[1, 1]]);
});

it('finds no change point when identical work moves to a slower runner', () => {
  const earlier = Array.from({ length: 20 }, (_, index) =>
    night(index, 1, index < 10 ? 5 : 9, { machine: index < 10 ? 'fast' : 'slow' }),
  );
  const trends = trendsOf(night(20, 1, 9, { machine: 'slow' }), earlier);
  expect(trends.cases[0].metrics['time.frame'].flatMap(({ changes }) => changes)).toEqual([]);
});

it('gives a change as the commits between the runs that measured it, in whatever order files came', () => {
  const errored = sampleRun([sampleCase('a', { 'frame.draws': 0 }, { verdict: 'error' })], { night: 2 });
  const trends = trendsOf(night(4, 9, 1), [night(3, 9, 1), errored, night(0, 1, 1), night(1, 1, 1)]);
  const [{ changes }] = trends.cases[0].metrics['frame.draws'];
  const commits = changes.map(({ lastBefore, firstAfter }) =>
    [lastBefore, firstAfter].map((run) => trends.runs[run].commit.hash),
  );
  expect(commits).toEqual([[hashOf(1), hashOf(3)]]);
});

it('leaves out other comparisons and shards, and counts a run once', () => {
  const current = night(3, 1, 1);
  const sides = { base: 'main', head: 'npm:three@0.150.0' };
  const shard = { index: 1, count: 2, orphans: [] };
  const trends = trendsOf(current, [
    night(0, 1, 1),
    night(0, 1, 1),
    night(1, 99, 1, { sides }),
    night(2, 99, 1, { shard }),
    current,
  ]);
  expect(valuesOf(trends, 'frame.draws')).toEqual([[1, 1]]);
  expect(trends.current).toBe(1);
});

it("shows a comparison's head after the history, with its times apart", () => {
  const trends = trendsOf(night(1, 5, 7, { sides: { base: 'main', head: 'HEAD' } }), [night(0, 1, 6)]);
  expect(valuesOf(trends, 'frame.draws')).toEqual([[1, 5]]);
  expect(valuesOf(trends, 'time.frame')).toEqual([[7], [6]]);
});

it('leaves a gap, not a zero, where a run did not measure a metric', () => {
  const countsOnly = sampleRun([sampleCase('a', { 'frame.draws': 1 })], { night: 1 });
  expect(valuesOf(trendsOf(night(2, 1, 4), [night(0, 1, 3), countsOnly]), 'time.frame')).toEqual([[3, null, 4]]);
});

it("finds no change point in the heap's swings from load to load", () => {
  const [current, ...earlier] = [30e6, 10_377_051, 10_364_574, 10_371_002].map((bytes, index) =>
    sampleRun([sampleCase('a', {}, { head: measurement({ 'startup.heapBytes': bytes }) })], { night: 9 - index }),
  );
  const [{ changes }] = trendsOf(current, earlier).cases[0].metrics['startup.heapBytes'];
  expect(changes).toMatchObject([{ at: 3, after: 30e6 }]);
});
