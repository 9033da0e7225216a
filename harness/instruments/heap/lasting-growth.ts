// Whether a series of weighings shows growth that lasts. A step is a frame, or a scenario's life.
import { median, min, pairs } from 'd3-array';

export interface Weighing {
  /** The steps since the page began. */
  at: number;
  bytes: number;
}

export interface Terms {
  /** Growth of up to this many bytes a step is nothing. */
  least: number;
  /** Nor is a change of up to this many bytes, however few the steps. */
  noise: number;
  /** A stretch shows all growth only if it ends at this multiple of its start, since a full array grows by half. */
  reach: number;
  /** Whether a leak is the least that any stretch has kept, without the tables that grow in some of them. */
  takesLeast?: boolean;
}

type Stretch = [from: Weighing, to: Weighing];

/** Weights that swing by up to this many times the allowance cannot hide a leak that matters. */
const QUIET = 2;
/** Stretches of at least this share of the series are compared, so that swings count for little. */
const LONG = 0.4;
/** No array grows in this many stretches running, so a pause after them is not the wait for its next step. */
const FILLING = 4;

const spanOf = ([from, to]: Stretch) => to.at - from.at;
const riseOf = ([from, to]: Stretch) => to.bytes - from.bytes;
const rateOf = (stretch: Stretch) => riseOf(stretch) / spanOf(stretch);
const allowance = (stretch: Stretch, { least, noise }: Terms) => Math.max(least * spanOf(stretch), noise);
const grows = (stretch: Stretch, terms: Terms) => riseOf(stretch) > allowance(stretch, terms);
const usualRate = (stretches: Stretch[]) => median(stretches, rateOf) ?? 0;

const longStretches = (series: Weighing[], span: number, reach: number) =>
  series
    .flatMap((from) => series.map((to): Stretch => [from, to]))
    .filter((each) => spanOf(each) >= LONG * span && each[1].at / each[0].at >= reach);

/** The stretches that end the series after its growth has stopped or all but stopped, as when a pool is full. */
function afterFilling(series: Weighing[], terms: Terms): Stretch[] {
  const stretches = pairs(series);
  const usual = usualRate(stretches.slice(0, FILLING));
  const isSlow = (each: Stretch) =>
    Math.abs(riseOf(each)) <= Math.max(allowance(each, terms), (usual * spanOf(each)) / 4);
  const stop = stretches.findIndex((each) => isSlow(each) || !grows(each, terms));
  return stop >= FILLING && stretches.slice(stop).every(isSlow) ? stretches.slice(stop) : [];
}

/** Whether growth has just paused. One more stretch tells a pool that has filled from a leak with a long period. */
export const hasPaused = (series: Weighing[], terms: Terms) => afterFilling(series, terms).length === 1;

/** Whether no more weighings are needed to say that nothing leaks. A fall is not enough, since it may hide a leak. */
export function hasSettled(series: Weighing[], terms: Terms): boolean {
  const last = series.at(-1) as Weighing;
  const from = series.findLastIndex(({ at }) => at < last.at && at * terms.reach <= last.at);
  if (from < 0) return false;
  const latest = series.slice(from).map(({ bytes }) => bytes);
  const stretch: Stretch = [series[from] as Weighing, last];
  const swing = (Math.max(...latest) - Math.min(...latest)) / allowance(stretch, terms);
  const isQuiet = from > 0 && swing <= QUIET && !grows(stretch, terms);
  const rest = afterFilling(series, terms);
  return swing <= 1 || isQuiet || (rest.length > 1 && !rest.every((each) => grows(each, terms)));
}

/** Whether `lastingRate` will be 0 whatever follows, in a series that ends within so many more steps. */
export function isRuledOut(series: Weighing[], terms: Terms, stepsLeft: number): boolean {
  const still = pairs(series).flatMap((each, index) => (grows(each, terms) ? [] : index));
  // One such stretch may be a one-off, and late ones may follow the filling of a pool.
  if (still.length < 2 || (still[0] as number) >= FILLING) return false;
  const span = spanOf([series[0], series.at(-1)] as Stretch) + stepsLeft;
  return longStretches(series, span, terms.reach).some((each) => !grows(each, terms));
}

/** The bytes that the latest three or more stretches have added, if each added a like amount a step; otherwise 0. */
export function evenGrowth(series: Weighing[], terms: Terms, tolerance: number): number {
  const stretches = pairs(series);
  const usual = usualRate(stretches.slice(-3));
  const isLike = (each: Stretch) => grows(each, terms) && Math.abs(rateOf(each) - usual) <= usual * tolerance;
  const from = stretches.findLastIndex((each) => !isLike(each)) + 1;
  return stretches.length - from < 3 ? 0 : riseOf([series[from], series.at(-1)] as Stretch);
}

/** Takes out of steady growth the one thing that was made, or freed, once. A buffer that empties is no such thing. */
function withoutOneOff(series: Weighing[], terms: Terms): Weighing[] {
  const stretches = pairs(series);
  const usual = usualRate(stretches);
  const [odd, ...more] = stretches.filter((each) => !grows(each, terms) || rateOf(each) > 3 * usual);
  if (!odd || more.length > 0 || stretches.length < 4) return series;
  const excess = riseOf(odd) - usual * spanOf(odd);
  const shareFreed = -excess / (usual * odd[1].at);
  if (shareFreed > 0.5 && shareFreed < 1.25) return series;
  return series.map(({ at, bytes }) => ({ at, bytes: at > odd[0].at ? bytes - excess : bytes }));
}

/** In bytes a step, once no more weighings will come. Growth lasts if every long stretch of the series has it. */
export function lastingRate(weighings: Weighing[], terms: Terms): number {
  if (hasSettled(weighings, terms)) return 0;
  const rest = afterFilling(weighings, terms);
  if (rest.length > 1) return min(rest, rateOf) ?? 0;
  const series = withoutOneOff(weighings, terms);
  const whole = [series[0], series.at(-1)] as Stretch;
  // A search that was cut short has only the whole of its series to go by.
  const reach = Math.min(terms.reach, whole[1].at / whole[0].at);
  const long = longStretches(series, spanOf(whole), reach);
  if (!long.every((each) => grows(each, terms))) return 0;
  const short = pairs(series);
  if (terms.takesLeast && short.every((each) => grows(each, terms))) return min(short, rateOf) ?? 0;
  // The second bound keeps the rate from leaping where the slowest stretch only just grows.
  return Math.min(usualRate(long), 2 * (min(long, rateOf) ?? 0));
}
