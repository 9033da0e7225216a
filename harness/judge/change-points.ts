import { median } from 'simple-statistics';
import { Fits } from './segment-fits.js';

export interface ChangePoint {
  /** A drift is a change spread over many runs. */
  kind: 'step' | 'drift';
  /** The likeliest first run to show the change. */
  at: number;
  /** The change began after `lastBefore`, and no later than `firstAfter`. */
  lastBefore: number;
  firstAfter: number;
  before: number;
  after: number;
}

/** The evidence, as twice a log likelihood ratio, that a step needs. Simulation in the tests sets it. */
const EVIDENCE = 7.8;
const SMALLEST_CHANGE = Math.log(1.03);
const SHORTEST_LEVEL = 2;

/** Counts repeat exactly, so every difference is a change, unless the count evidently does not repeat. */
export function exactChanges(values: number[]): ChangePoint[] {
  const changes: ChangePoint[] = [];
  for (let at = 1; at < values.length; at++) {
    const before = values[at - 1] ?? 0;
    const after = values[at] ?? 0;
    if (before !== after) changes.push({ kind: 'step', at, lastBefore: at - 1, firstAfter: at, before, after });
  }
  return changes.length > Math.max(8, values.length / 4) ? noisyChanges(values) : changes;
}

/** Noise is proportional to the value, so the search runs on logarithms, or on shares of the largest value. */
function relativeScale(values: number[]): number[] {
  if (values.every((value) => value > 0)) return values.map(Math.log);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return values.map((value) => value / largest);
}

/** One disturbed run is no change: it takes the value of its neighbours. */
function withoutSpikes(values: number[]): number[] {
  const jumps = values.slice(1).map((value, index) => Math.abs(value - (values[index] ?? 0)));
  const deviation = median(jumps) / 0.954;
  return values.map((value, index) => {
    const start = Math.min(Math.max(index - 1, 0), values.length - 3);
    const [a, b, c] = [values[start] ?? 0, values[start + 1] ?? 0, values[start + 2] ?? 0];
    const middle = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    return Math.abs(value - middle) > 4 * deviation ? middle : value;
  });
}

/**
 * Evidence is the likelihood ratio averaged over every place for the step, not its maximum, so that a longer series
 * earns no more false alarms by offering more places.
 */
function bestStep(fits: Fits, from: number, to: number): { at: number; evidence: number } {
  const [first, last] = [from + SHORTEST_LEVEL, to - SHORTEST_LEVEL];
  let [at, least] = [from, fits.flatError(from, to)];
  for (let split = first; split <= last; split++) {
    const error = fits.stepError(from, split, to);
    if (error < least) [at, least] = [split, error];
  }
  const freedom = to - from - 2;
  const peak = freedom * Math.log(fits.flatError(from, to) / least);
  if (!(peak > EVIDENCE)) return { at, evidence: 0 };
  let sum = 0;
  for (let split = first; split <= last; split++) sum += (least / fits.stepError(from, split, to)) ** (freedom / 2);
  // A short stretch says little about its own noise, and needs more.
  return { at, evidence: peak + 2 * Math.log(sum / (last - first + 1)) - 18 / freedom };
}

/** Binary segmentation. Overlapping windows of every size find a short excursion that a long series would drown. */
function findSteps(fits: Fits, from: number, to: number): number[] {
  const whole = bestStep(fits, from, to);
  let best = { at: whole.at, margin: whole.evidence - EVIDENCE };
  for (let size = (to - from) >> 1; size >= 6; size >>= 1) {
    const needed = EVIDENCE + 9 + 2 * Math.log((to - from) / size);
    for (let start = from; start + size / 2 < to; start += size >> 1) {
      const { at, evidence } = bestStep(fits, start, Math.min(start + size, to));
      if (evidence - needed > best.margin) best = { at, margin: evidence - needed };
    }
  }
  return best.margin > 0 ? [...findSteps(fits, from, best.at), best.at, ...findSteps(fits, best.at, to)] : [];
}

/** Places each step again between its neighbours, and drops those that only made up for a misplaced one. */
function confirmSteps(fits: Fits, steps: number[], length: number): number[] {
  const kept: number[] = [];
  for (const index of steps.keys()) {
    const [from, to] = [kept.at(-1) ?? 0, steps[index + 1] ?? length];
    const { at, evidence } = bestStep(fits, from, to);
    if (evidence > EVIDENCE && Math.abs(fits.mean(at, to) - fits.mean(from, at)) >= SMALLEST_CHANGE) kept.push(at);
  }
  return kept;
}

/** The median and the 95% range of where a change lies, given the squared error that each place leaves. */
function locate(first: number, errors: number[], length: number) {
  const least = Math.min(...errors);
  let total = 0;
  const cumulative = errors.map((error) => {
    total += (least / error) ** ((length - 2) / 2);
    return total;
  });
  const quantile = (share: number) => first + cumulative.findIndex((sum) => sum >= share * total);
  return { at: quantile(0.5), lastBefore: quantile(0.025) - 1, firstAfter: quantile(0.975) };
}

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

/** The first place in `[from, to)` that leaves the least error. */
function bestPlace(from: number, to: number, errorAt: (place: number) => number): number {
  let [best, least] = [from, errorAt(from)];
  for (let place = from + 1; place < to; place++) {
    const error = errorAt(place);
    if (error < least) [best, least] = [place, error];
  }
  return best;
}

/** The ramp that explains `bounds`' levels better than steps between them do, if there is one. */
function findDrift(fits: Fits, bounds: number[]): { start: number; end: number } | undefined {
  const [from, to] = [bounds[0] ?? 0, bounds.at(-1) ?? 0];
  let [start, end] = [from + 1, to - 1];
  for (let round = 0; round < 4; round++) {
    start = bestPlace(from + 1, end, (place) => fits.rampError(from, place, end, to));
    end = bestPlace(start + 1, to, (place) => fits.rampError(from, start, place, to));
  }
  const stepsError = bounds.slice(1).reduce((sum, bound, index) => sum + fits.flatError(bounds[index] ?? 0, bound), 0);
  const advantage = (to - from) * Math.log(stepsError / fits.rampError(from, start, end, to));
  // Each further step is allowed the error that it would remove by chance; a lone step gets the benefit of the doubt.
  return end - start >= 5 && advantage + 14 * (bounds.length - 3) > 7 ? { start, end } : undefined;
}

/** Splits level bounds wherever the series turns, so that each part only rises or only falls. */
function monotonicParts(fits: Fits, bounds: number[]): number[][] {
  const parts: number[][] = [];
  let wasRising: boolean | undefined;
  for (let index = 2; index < bounds.length; index++) {
    const [from = 0, at = 0, to = 0] = bounds.slice(index - 2);
    const isRising = fits.mean(at, to) > fits.mean(from, at);
    if (isRising === wasRising) parts.at(-1)?.push(to);
    else parts.push([from, at, to]);
    wasRising = isRising;
  }
  return parts;
}

/** Lasting changes of at least 3% in a series with noise of unknown size, oldest first. */
export function noisyChanges(values: number[]): ChangePoint[] {
  if (values.length <= 2 * SHORTEST_LEVEL) return [];
  const fits = new Fits(withoutSpikes(relativeScale(values)));
  const steps = confirmSteps(fits, findSteps(fits, 0, values.length), values.length);
  const level = (from: number, to: number) => median(values.slice(from, to));

  return monotonicParts(fits, [0, ...steps, values.length]).flatMap((bounds): ChangePoint[] => {
    const drift = findDrift(fits, bounds);
    if (drift) {
      const [from, to] = [bounds[0] ?? 0, bounds.at(-1) ?? 0];
      const errors = range(from + 1, drift.end).map((start) => fits.rampError(from, start, drift.end, to));
      const [before, after] = [level(from, drift.start), level(Math.min(drift.end, to - 3), to)];
      return [{ kind: 'drift', ...locate(from + 1, errors, to - from), before, after }];
    }
    return range(2, bounds.length).map((index) => {
      const [from = 0, step = 0, to = 0] = bounds.slice(index - 2);
      const errors = range(from + 1, to).map((at) => fits.stepError(from, at, to));
      return {
        kind: 'step',
        ...locate(from + 1, errors, to - from),
        before: level(from, step),
        after: level(step, to),
      };
    });
  });
}
