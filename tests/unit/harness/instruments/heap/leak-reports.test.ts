import { describe, expect, it } from 'vitest';
import { findInFunction, refineStack } from '../../../../../harness/instruments/heap/making-line.js';
import { negligibleDifference } from '../../../../../harness/instruments/metrics.js';
import { mergeCounts } from '../../../../../harness/model/counts.js';
import { Lines } from '../../../../../harness/sources/lines.js';
import { SourceResolver } from '../../../../../harness/sources/source-maps.js';

describe('two loads', () => {
  const merged = (metric, ...values) => {
    const [first, next] = values.map((value) => ({
      measurement: { metrics: { [metric]: value } },
      notes: [],
      nondeterminism: [],
    }));
    return mergeCounts(first, next, negligibleDifference).measurement.unstable?.[metric];
  };

  it.each([
    ['frame.heapKept', 0, 160, undefined],
    ['frame.heapKept', 0, 161, [0, 161]],
    ['frame.heapKept', 100_900, 100_000, undefined],
    ['frame.heapKept', 102_000, 100_000, [100_000, 102_000]],
    ['frame.draws', 100_000, 100_001, [100_000, 100_001]],
  ])('of %s at %d and %d are unstable over %j', (metric, first, next, range) => {
    expect(merged(metric, first, next)).toEqual(range);
  });
});

describe('the line that made an object', () => {
  const lines = [
    'function spawn(a, { b } = {}) {',
    '  const text = "Puff"; // Puff',
    '  list.push(new Puff());',
    '}',
    'new Spark();',
  ];

  it.each([
    [
      ['Puff', 'list'],
      ['app.js', 3, 17],
    ],
    [
      ['Object', 'list'],
      ['app.js', 3, 3],
    ],
    [['Spark'], ['app.js', 1, 15]],
  ])('is found from %j within its function', (hints, position) => {
    expect(findInFunction(new Lines(lines.join('\n')), ['app.js', 1, 15], hints)).toEqual(position);
  });
});

it('reads a bundle once, however many stacks lead into it', async () => {
  const read = [];
  const text = 'function make() {\n  kept.push({});\n}';
  const sources = new SourceResolver({ read: async (url) => read.push(url) && text, fileOf: () => 'page.js' });
  const url = 'http://app.test/page.js';
  const refine = () => refineStack([{ name: 'make', start: [url, 1, 1] }], ['push'], sources);
  expect(await Promise.all([refine(), refine()])).toEqual([[[url, 2, 8]], [[url, 2, 8]]]);
  expect(read).toEqual([url]);
});
