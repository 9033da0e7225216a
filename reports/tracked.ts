import { metricInfo } from '../harness/instruments/metrics.js';
import type { Unit } from '../harness/model/instrument-spec.js';
import type { Measurement, Run } from '../harness/model/result.js';

export interface Tracked {
  id: string;
  head: Measurement;
  figures: { metric: string; value: number; unit: Unit }[];
}

/** What is worth following over time: every time and gated count. Zeros stay, or a rise from zero would go unseen. */
export function trackedCases(run: Run): Tracked[] {
  return run.cases.flatMap(({ id, head, verdict }) => {
    if (!head || verdict === 'error') return [];
    const figures = Object.entries(head.metrics).flatMap(([metric, value]) => {
      const info = metricInfo(metric);
      return info && (info.gates || info.kind === 'time') ? { metric, value, unit: info.unit } : [];
    });
    return { id, head, figures };
  });
}
