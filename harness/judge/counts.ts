import type { Tolerances } from '../model/config.js';
import { type Counts, type Range, rangeOf } from '../model/counts.js';
import { formatChange, formatValue } from '../model/format.js';
import { isGatedCount, METRIC_NAMES, metricInfo } from '../model/metrics.js';
import type { Finding, Measurement } from '../model/result.js';
import { exceeds, toleratedRise } from './tolerance.js';

export interface CountRules {
  kind: 'scenario' | 'page';
  tolerances: Tolerances;
}

/** A page's content changes all the time. */
const PAGE_SLACK = 0.05;
const GATED = METRIC_NAMES.filter(isGatedCount);

function judgeCount(metric: string, head: Range, base: Range, { kind, tolerances }: CountRules): Finding | undefined {
  const moved = (from: number, to: number, fails: boolean, verb: string, rest = ''): Finding => ({
    kind: 'count',
    fails,
    metric,
    message: `${metric} ${verb}: ${formatChange(metric, from, to)}${rest}.`,
    base: from,
    head: to,
  });
  if (exceeds(base[0], head[1])) return moved(base[0], head[1], false, 'fell', '. Run with --update to keep the gain');
  if (!exceeds(head[0], base[1])) return undefined;
  const slack = kind === 'page' && metricInfo(metric)?.slack ? Math.abs(base[1]) * PAGE_SLACK : 0;
  // A few loads show only part of an unstable count's range, so a rise must clear the range by its own width.
  const noise = base[1] - base[0];
  // Freeing less than before is no cost, so a balance gates from zero.
  const limit = Math.max(base[1], 0) + Math.max(toleratedRise(tolerances, metric, base[1]) ?? slack, noise);
  const fails = exceeds(head[0], limit);
  return moved(base[1], head[0], fails, 'rose', fails ? '' : ', within its tolerance');
}

/** One finding for each gated count that moved. */
export function judgeCounts(head: Measurement, base: Measurement, rules: CountRules): Finding[] {
  return GATED.flatMap((metric) => {
    const [now, before] = [rangeOf(head, metric), rangeOf(base, metric)];
    return (now && before && judgeCount(metric, now, before, rules)) || [];
  });
}

/** Whether a count lies wholly below where it was. */
export function hasFallen(metric: string, head: Measurement, base: Measurement): boolean {
  const [now, before] = [rangeOf(head, metric), rangeOf(base, metric)];
  return now !== undefined && before !== undefined && exceeds(before[0], now[1]);
}

export function unstableMetrics({ unstable = {} }: Measurement): string[] {
  return Object.keys(unstable).filter(isGatedCount);
}

/** Reports the counts that did not repeat, in this run or when the base was measured. They never fail by that. */
export function judgeStability({ measurement, entropy }: Counts, base: Measurement | undefined): Finding[] {
  const cause =
    entropy.length > 0
      ? `The likely cause is that the page uses ${entropy.join('; ')}.`
      : 'The likely cause is input that the harness does not own: a server, CSS animations or garbage collection.';
  return Object.entries({ ...base?.unstable, ...measurement.unstable })
    .filter(([metric]) => isGatedCount(metric))
    .map(([metric, [low, high]]) => ({
      kind: 'count',
      fails: false,
      metric,
      message: `${metric} is unstable: from ${formatValue(metric, low)} to ${formatValue(metric, high)} between loads, so only a rise well above that fails. ${cause}`,
    }));
}

/** Why the head cannot be judged against this base: it measures less than the base did. */
export function findVanished(head: Measurement, base: Measurement): string | undefined {
  const gone = GATED.filter((metric) => metric in base.metrics && !(metric in head.metrics));
  if (gone.length > 0) return `${gone.join(', ')} could be measured before and now cannot`;
  const work = ({ metrics }: Measurement) => (metrics['frame.draws'] ?? 0) + (metrics['frame.dispatches'] ?? 0);
  return work(base) >= 1 && work(head) === 0 ? 'It drew in every frame before, and now draws in none' : undefined;
}
