import { expect, test } from 'vitest';
import { checkPace, isSampled } from '../../../../harness/timing/pace.js';

test.each([
  ['too few frames to tell', [9000, 9000], 80],
  ['two frames that compile', [5, 9000, 9000], 80],
  ['a slow start that has passed', [9000, 9000, 9000, 5], 80],
  ['slow frames that just fit', [2000, 2000, 2000], 50],
])('timing goes on after %s', (_, frames, framesLeft) => {
  expect(() => checkPace(frames, framesLeft, 100)).not.toThrow();
});

test('timing ends when the frames left cannot fit, also after a quick start', () => {
  expect(() => checkPace([5, 5, 2100, 2000, 2200], 51, 100)).toThrow(/takes 2,000 ms, so 51 more frames.*--timeout/);
});

test.each([
  [10, 100, 30],
  [300, 4, 8],
  [1000, 4, 4],
  [5000, 1, 3],
])('a sample of frames of %d ms has %d of warm-up and %d measured', (ms, ...expected) => {
  const lengthOf = (part) =>
    Array.from({ length: 200 }).findIndex((_, count) => isSampled(part, Array(count).fill(ms)));
  expect(['warmup', 'measure'].map(lengthOf)).toEqual(expected);
});
