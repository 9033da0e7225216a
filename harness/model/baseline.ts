import type { CauseDigest } from './causes.js';
import { type Counts, rangeOf } from './counts.js';
import { isGatedCount, METRIC_NAMES } from './metrics.js';
import type { Environment, Measurement } from './result.js';

/** What a case is judged against: its baseline, or the other side of a comparison. */
export interface Reference {
  measurement: Measurement;
  causes?: CauseDigest;
  /** The browser and system that a baseline was made with. */
  madeWith?: string;
}

/** Only the major version, so that a patch release of the browser does not rewrite every baseline. */
export function madeWith({ browser, platform }: Environment): string {
  return `Chrome ${/\/(\d+)/.exec(browser)?.[1] ?? browser} on ${platform}`;
}

/** Start-up draws do not gate, but they are all that a page that draws once has to set beside its picture. */
const STORED = METRIC_NAMES.filter(
  (name) => isGatedCount(name) || name === 'startup.draws' || name === 'startup.vertices',
);

/** The part of a measurement that a baseline keeps. An unstable count stands at the top of its range. */
export function storedCounts({ measurement }: Counts): Pick<Measurement, 'metrics' | 'unstable'> {
  const ranges = STORED.flatMap((metric) => {
    const range = rangeOf(measurement, metric);
    return range ? [[metric, range] as const] : [];
  });
  const unstable = ranges.filter(([, [low, high]]) => low !== high);
  return {
    metrics: Object.fromEntries(ranges.map(([metric, [, high]]) => [metric, high])),
    ...(unstable.length > 0 && {
      unstable: Object.fromEntries(unstable.map(([metric, [low, high]]) => [metric, [low, high]])),
    }),
  };
}
