import type { Causes } from './causes.js';
import type { Measurement } from './result.js';

export type Range = readonly [low: number, high: number];

export const BALANCES = ['objectsKept', 'bytesKept'] as const;
export type Growth = Partial<Record<(typeof BALANCES)[number], number>>;

/** What the count pass knows of an action, beyond its counts. */
export interface ActionCounts {
  /** The balances that grew in the action and in every repeat of it, by their mean growth in a repeat. */
  leaks: Growth;
  /** Under `peak.*`, the lines behind each worst frame; under `frame.*`, those behind `leaks`, by the frame. */
  causes?: Causes;
}

/** What the count pass knows of one case, after one load or several. */
export interface Counts {
  measurement: Measurement;
  loads: number;
  /** Present once a load has taken stack traces. */
  causes?: Causes;
  action?: ActionCounts;
  notes: string[];
  /** What the page used that the harness cannot make repeat. */
  entropy: string[];
}

/** The values that a metric took; one value when it repeats. */
export function rangeOf(measurement: Measurement, metric: string): Range | undefined {
  const value = measurement.metrics[metric];
  return measurement.unstable?.[metric] ?? (value === undefined ? undefined : [value, value]);
}

/** Adds one more load of the same case. The first load's values stay; those that differ gain a range. */
export function mergeCounts(first: Counts, next: Counts): Counts {
  const unstable = { ...first.measurement.unstable };
  for (const [metric, value] of Object.entries(next.measurement.metrics)) {
    const [low, high] = rangeOf(first.measurement, metric) ?? [value, value];
    if (value < low || value > high) unstable[metric] = [Math.min(low, value), Math.max(high, value)];
  }
  return {
    measurement: { ...first.measurement, ...(Object.keys(unstable).length > 0 && { unstable }) },
    loads: first.loads + next.loads,
    causes: first.causes ?? next.causes,
    action: first.causes ? first.action : next.action,
    notes: [...new Set([...first.notes, ...next.notes])],
    entropy: [...new Set([...first.entropy, ...next.entropy])],
  };
}
