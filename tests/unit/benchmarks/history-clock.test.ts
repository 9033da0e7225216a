import { expect, test } from 'vitest';
import { isCostly } from '../../../benchmarks/history/clock.js';

const timed = (ratio, isSlower) => ({ id: 'app', metric: 'time.cpu', before: 2, after: 2 * ratio, ratio, isSlower });

test.each([
  ['a fifth slower', [timed(1, false), timed(1.2, true)], true],
  ['slower by less', [timed(1.19, true)], false],
  ['not proven slower', [timed(2, false)], false],
  ['not timed', undefined, false],
])('whether a commit is costly by the clock: %s', (_, clock, expected) => {
  expect(isCostly({ clock })).toBe(expected);
});
