import { rootMeanSquare } from 'simple-statistics';
import type { BrowserSlot } from '../../browser/pool.js';
import { DEFAULT_THRESHOLD, measurable, RUN_RISK } from '../../judge/timing.js';
import { edgeOf, pairsToProve } from '../../judge/timing-evidence.js';
import { formatMs } from '../../model/format.js';
import type { PlannedCase } from '../../model/planned-case.js';
import { PairLog } from '../../timing/pair-log.js';
import { DEFAULT_CASE_SECONDS, type PairTimes } from '../../timing/sampler.js';
import type { Diagnosis } from './diagnosis.js';

const PAIRS = { least: 4, most: 12 };
const ENOUGH_SECONDS = 20;
/** A case's risk is split between its three gated times. */
const RISK = RUN_RISK / 3;
const LARGEST_SHIFT = Math.log(4);
/** Past this, a slowdown that anyone would care about can get through. */
const POOR = 2 * DEFAULT_THRESHOLD;

const percent = (fraction: number) => `${(fraction * 100).toFixed(fraction < 0.1 ? 1 : 0)}%`;

/**
 * The slowdown that the timing test would prove about half of the time within `pairs`, given log ratios of equal work.
 * Undefined when those pairs are too few to prove any.
 */
export function smallestSlowdown(logRatios: readonly number[], pairs: number): number | undefined {
  // Equal work is symmetric, so mirroring takes out the sample's own lean.
  const noise = logRatios.flatMap((value) => [value, -value]);
  const isProvable = (shift: number) => pairsToProve(noise, { side: 1, bound: -shift, risk: RISK }, pairs + 1) <= pairs;
  return isProvable(LARGEST_SHIFT) ? Math.expm1(edgeOf(isProvable, LARGEST_SHIFT, 0)) : undefined;
}

export function judgeNoise(metric: string, pairs: readonly PairTimes[], secondsPerPair: number): Diagnosis {
  const times = pairs.flatMap((pair) => pair[metric] ?? []);
  const logRatios = times.map(({ base, head }) => Math.log(measurable(metric, head) / measurable(metric, base)));
  const slowdown = smallestSlowdown(logRatios, Math.floor(DEFAULT_CASE_SECONDS / secondsPerPair));
  const level = formatMs(rootMeanSquare(times.map(({ base }) => base)));
  const reach =
    slowdown === undefined
      ? 'is too short to prove any slowdown'
      : `could detect a slowdown of about ${percent(slowdown)}`;
  const noise = `${percent(rootMeanSquare(logRatios))} noise on ${level}, over ${times.length} pairs of equal loads`;
  const seen = { subject: metric, found: `${noise}; ${DEFAULT_CASE_SECONDS} s ${reach}` };
  if (slowdown !== undefined && slowdown <= POOR) return { ...seen, level: 'ok' };
  const remedy = 'Close other programs, or give `compare` a larger --budget. Counts are exact all the same.';
  return { ...seen, level: 'warning', remedy };
}

/** Times one page against itself, as `compare` would. */
export async function checkNoise(
  browser: BrowserSlot,
  planned: PlannedCase,
  progress: (message: string) => void,
): Promise<Diagnosis[]> {
  const log = new PairLog(browser, { base: planned, head: planned });
  await browser.get();
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const pairs: PairTimes[] = [];
  while (pairs.length < (seconds() < ENOUGH_SECONDS ? PAIRS.most : PAIRS.least)) {
    progress(`measuring noise: pair ${pairs.length + 1}`);
    pairs.push(await log.measure());
  }
  return ['time.frame', 'time.cpu'].map((metric) => judgeNoise(metric, pairs, seconds() / pairs.length));
}
