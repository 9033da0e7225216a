import { expect, test } from 'vitest';
import { DEVICES } from '../../../../harness/costs/devices.js';
import { findPace } from '../../../../harness/pipeline/sliced-work.js';

/** The log of frames that each take so many milliseconds on a phone. */
const logOf = (ms) => ({
  usual: {},
  frames: Object.fromEntries(
    ms.map((each, step) => [step, { plainOps: (each * 1e6) / DEVICES.phone.prices.plainOps }]),
  ),
});

test('the pace is that of the worst frame that reads the clock often', () => {
  expect(findPace([0, 100, 40, 0], [logOf([0, 10, 20, 90])])).toBeCloseTo(0.5);
});

test.each([
  ['a hitch that hardly reads the clock', [0, 3], [0, 90]],
  ['a light frame that reads it often', [0, 500], [0, 3]],
  ['a hitch and many reads in different frames', [500, 0], [0, 90]],
])('%s takes no further load', (_, reads, ms) => {
  expect(findPace(reads, [logOf(ms)])).toBeUndefined();
});
