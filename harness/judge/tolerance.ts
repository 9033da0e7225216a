import type { Tolerances } from '../config/config.js';

/** How far the config lets `metric` rise from `base`, in the metric's unit. Undefined where it does not say. */
export function toleratedRise(tolerances: Tolerances, metric: string, base: number): number | undefined {
  const given = tolerances[metric] ?? tolerances[`${metric.split('.')[0]}.*`];
  return typeof given === 'string' ? (Math.abs(base) * Number.parseFloat(given)) / 100 : given;
}
