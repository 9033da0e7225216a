import type { Run } from '../harness/model/result.js';
import { trackedCases } from './tracked.js';

/** Bencher Metric Format: a benchmark for each case, and a measure for each metric. */
export function bencherJson(run: Run): string {
  const benchmarks = trackedCases(run).map(({ id, head, figures }) => {
    const measures = figures.map(({ metric, value }) => {
      const range = head.unstable?.[metric];
      return [metric, { value, lower_value: range?.[0], upper_value: range?.[1] }];
    });
    return [id, Object.fromEntries(measures)];
  });
  return `${JSON.stringify(Object.fromEntries(benchmarks), null, 2)}\n`;
}
