// The clock stands still within a frame, so a job that a page slices by the clock is done at once and looks like a hitch.
// Such a job reads the clock often. Its page is loaded again with a clock that each read moves as far as a phone would get.
import { greatest, max, median, pairs, sum } from 'd3-array';
import type { Session } from '../browser/session.js';
import { priceWork, totalOf } from '../costs/costs.js';
import { DEVICES } from '../costs/devices.js';
import { excessByFrame } from '../costs/joined-work.js';
import { COSTS } from '../model/cost.js';
import type { Counts } from '../model/counts.js';
import { causeKey, WORK_CLASSES, type WorkLog } from '../model/work.js';

/** A frame that may hold a sliced job reads the clock this many times more than the usual one, and takes this much longer. */
const SUSPECT = { reads: 4, ms: COSTS['cost.hitch'].floor / 2 };
/** A page that only times its work reads a running clock as often as one that stands still. */
const SLICED_SHARE = 0.9;

/** How often a page read the clock in each step since its warm-up. */
export class ClockReads {
  readonly #totals: number[] = [];

  /** Call it at the end of warm-up, and after each step. */
  note({ status }: Session): void {
    this.#totals.push(sum(status.realms, ({ clockReads }) => clockReads));
  }

  get beyondUsual(): number[] {
    const reads = pairs(this.#totals, (before, after) => after - before);
    const usual = median(reads) ?? 0;
    return reads.map((count) => count - usual);
  }
}

/** The milliseconds between two reads in the worst frame that may hold a sliced job, if there is one. */
export function findPace(reads: readonly number[], logs: readonly WorkLog[]): number | undefined {
  if (reads.every((count) => count < SUSPECT.reads)) return undefined;
  const frames = [...excessByFrame(logs)].map(([step, work]) => ({
    reads: reads[step] ?? 0,
    ms: totalOf(priceWork(work, 'hitch', ['cpu'], DEVICES.phone)),
  }));
  const suspects = frames.filter(({ reads, ms }) => reads >= SUSPECT.reads && ms >= SUSPECT.ms);
  const worst = greatest(suspects, ({ ms }) => ms);
  return worst && worst.ms / worst.reads;
}

export const wasSliced = (still: readonly number[], running: readonly number[]) =>
  (max(running) ?? 0) < SLICED_SHARE * (max(still) ?? 0);

/** All else stays as it was counted with the clock standing still. */
export function withHitchesOf(running: Counts, counts: Counts): Counts {
  const { measurement, causes } = counts;
  const work = measurement.work && { ...measurement.work, hitches: running.measurement.work?.hitches };
  const keys = WORK_CLASSES.map((name) => causeKey('hitch', name));
  const ofHitch = Object.entries(running.causes ?? {}).filter(([key]) => keys.includes(key));
  return {
    ...counts,
    measurement: { ...measurement, work },
    ...(causes && { causes: { ...causes, ...Object.fromEntries(ofHitch) } }),
  };
}
