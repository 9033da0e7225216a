import { withFindings } from '../judge/case.js';
import { acceptFinding } from '../judge/side-by-side.js';
import { isMachineBusy } from '../measure/machine.js';
import type { Sides } from '../measure/pair.js';
import { type ComparedTimes, compareTimes, type TimingOptions } from '../measure/side-by-side-times.js';
import type { Times } from '../measure/timing-pass.js';
import { plural } from '../model/format.js';
import type { Case, Measurement } from '../model/result.js';
import type { Bench } from '../run/conduct.js';
import type { PlannedCase } from '../targets/cases.js';
import { type Entry, type Rules, withNotes } from './counting.js';
import type { Side } from './sides.js';
import { servesSameBytes } from './site-digest.js';

const SAME_NOTE = 'It was not timed, since both sides serve the same bytes.';

function withTimes(measurement: Measurement | undefined, { metrics, series }: Times): Measurement | undefined {
  return (
    measurement && {
      ...measurement,
      metrics: { ...measurement.metrics, ...metrics },
      series: { ...measurement.series, ...series },
    }
  );
}

export function withComparedTimes(judged: Case, times: ComparedTimes | { error: string }, isAccepted = false): Case {
  if ('error' in times) return { ...judged, verdict: 'error', error: times.error };
  const { timing, findings, notes } = times;
  const timed = {
    ...judged,
    base: withTimes(judged.base, times.base),
    head: withTimes(judged.head, times.head),
    timing,
  };
  return withFindings(withNotes(timed, ...notes), isAccepted ? findings.map(acceptFinding) : findings);
}

/** Closes the counting browsers first, so that nothing else runs meanwhile. */
export async function timeAlone(bench: Bench, cases: Sides<PlannedCase>[], limits: TimingOptions) {
  const browser = await bench.lab.timing();
  if (await isMachineBusy()) (await bench.environment).busy = true;
  return compareTimes(browser, cases, {
    ...limits,
    onProgress: ({ id, pairs, seconds }) => {
      if (pairs % 5 === 1) bench.progress(`timing ${id}  ${plural(pairs, 'pair')} in ${Math.round(seconds)} s`);
    },
  });
}

/** Times each case that was counted on both sides, unless they are the same. */
export async function timeSides(
  bench: Bench,
  entries: Entry[],
  sides: Sides<Side>,
  { isAccepted, ...limits }: Pick<Rules, 'isAccepted'> & TimingOptions,
): Promise<void> {
  const timed = entries.flatMap((entry) => {
    const { base, head, judged } = entry;
    if (!base || !judged.base || judged.verdict === 'error') return [];
    if (!servesSameBytes(entry, sides)) return [{ entry, cases: { base: base.planned, head: head.planned } }];
    entry.judged = withNotes(judged, SAME_NOTE);
    return [];
  });
  if (timed.length === 0) return;
  const results = await timeAlone(
    bench,
    timed.map(({ cases }) => cases),
    limits,
  );
  for (const [index, { entry }] of timed.entries()) {
    const times = results[index];
    if (times) entry.judged = withComparedTimes(entry.judged, times, isAccepted(entry.judged.id));
  }
}
