import { mean } from 'simple-statistics';
import { isTask, measurable, type PairedTime } from './timing.js';

/** One metric through one pair of loads: a time for each frame, or for each turn of a task. */
export type PairedSeries = Record<'base' | 'head', readonly number[]>;

/** How far above its usual time a frame may be before the rest is put down to the machine. */
const TOLERANCE = 1.25;
/** Half a step of the coarsest clock, that of a page which is not cross-origin isolated. */
const CLOCK_SLACK_MS = 0.05;
const PAIRS_REMEMBERED = 9;

export function lowerQuartile(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) / 4)] ?? 0;
}

/**
 * The mean of each side, with interruptions cut off. A median would hide work that is done only every few frames,
 * and a plain mean is at the mercy of other processes. Work comes back at the same frame in every load and
 * interruptions do not, so a frame may be only as far above its load's quick frames as it was in earlier pairs.
 * Both sides get the same limits, which keeps the ratio of equal work symmetric, as the test needs.
 */
export function steadyMeans(metric: string, pair: PairedSeries, earlier: readonly PairedSeries[]): PairedTime {
  const slack = isTask(metric) ? 0 : CLOCK_SLACK_MS;
  const quickTime = (times: readonly number[]) => measurable(metric, Math.max(lowerQuartile(times), slack));
  const shapeOf = (times: readonly number[]) => {
    const quick = quickTime(times);
    return times.map((ms) => ms / quick);
  };
  const recent = earlier.slice(-PAIRS_REMEMBERED);
  const shapes = [recent.map(({ base }) => shapeOf(base)), recent.map(({ head }) => shapeOf(head))];
  const usualAt = (frame: number) => {
    const seen = shapes.map((loads) => loads.flatMap((shape) => shape[frame] ?? []));
    return seen.some(({ length }) => length === 0) ? Infinity : Math.max(1, ...seen.map(lowerQuartile));
  };
  const steadyMean = (times: readonly number[]) => {
    const quick = quickTime(times);
    return mean(times.map((ms, frame) => Math.min(ms, TOLERANCE * usualAt(frame) * quick + slack)));
  };
  return { base: steadyMean(pair.base), head: steadyMean(pair.head) };
}

/** The log ratio of the sides' quick frames, less what a step of the clock could explain. */
export function quickRatio(metric: string, { base, head }: PairedSeries): number {
  const slack = isTask(metric) ? 0 : CLOCK_SLACK_MS;
  const over = (slow: readonly number[], fast: readonly number[]) =>
    Math.max(
      0,
      Math.log(measurable(metric, lowerQuartile(slow) - slack) / measurable(metric, lowerQuartile(fast) + slack)),
    );
  return over(head, base) - over(base, head);
}
