import type { Tolerances } from '../model/config.js';

/** How far the config lets `metric` rise from `base`, in the metric's unit. Undefined where it does not say. */
export function toleratedRise(tolerances: Tolerances, metric: string, base: number): number | undefined {
  const given = tolerances[metric] ?? tolerances[`${metric.split('.')[0]}.*`];
  return typeof given === 'string' ? (Math.abs(base) * Number.parseFloat(given)) / 100 : given;
}

/** Per-frame counts are means, so two that are equal may differ in their last bits. */
export function exceeds(value: number, limit: number): boolean {
  return value > limit + 1e-9 + Math.abs(limit) * 1e-12;
}
