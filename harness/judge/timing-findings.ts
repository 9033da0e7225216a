import { formatChange } from '../instruments/metric-format.js';
import { metricInfo } from '../instruments/metrics.js';
import { formatRatio } from '../model/format.js';
import type { CallSite, Finding, Timing } from '../model/result.js';

type Metrics = Record<string, number>;

/** One finding for each time that is proven to have moved: failures first, then the larger change. */
export function timingFindings(
  timing: Record<string, Timing>,
  sides: { base: Metrics; head: Metrics },
  sites: Record<string, CallSite[]>,
): Finding[] {
  const size = ({ ratio }: Timing) => Math.abs(Math.log(ratio));
  return Object.entries(timing)
    .filter(([, { verdict }]) => verdict === 'slower' || verdict === 'faster')
    .sort(([, a], [, b]) => size(b) - size(a))
    .map(([metric, { verdict, ratio, low, high }]): Finding => {
      const [base = 0, head = 0] = [sides.base[metric], sides.head[metric]];
      const interval = `${formatRatio(low)} to ${formatRatio(high)}`;
      return {
        kind: 'timing',
        fails: verdict === 'slower' && metricInfo(metric)?.gates === true,
        metric,
        message: `${metric} is ${verdict}: ${formatChange(metric, base, head)}, ${formatRatio(ratio)} (${interval}).`,
        base,
        head,
        ...(sites[metric]?.length && { sites: sites[metric] }),
      };
    })
    .sort((a, b) => Number(b.fails) - Number(a.fails));
}
