import type { Tolerances } from '../config/config.js';
import { formatChange } from '../instruments/metric-format.js';
import type { Finding } from '../model/result.js';
import { toleratedRise } from './tolerance.js';

/** Stored times fail nothing, except those that the config gives a tolerance. */
export function judgeRecordedTimes(
  head: Record<string, number>,
  recorded: Record<string, number>,
  tolerances: Tolerances,
): Finding[] {
  return Object.entries(recorded).flatMap(([metric, base]): Finding[] => {
    const [now, rise] = [head[metric], toleratedRise(tolerances, metric, base)];
    if (now === undefined || rise === undefined || now <= base + rise) return [];
    const message = `${metric} rose past its tolerance: ${formatChange(metric, base, now)}.`;
    return [{ kind: 'timing', fails: true, metric, message, base, head: now }];
  });
}

/** A time that the config gates, and that was recorded but is no longer measured. */
export function findVanishedTime(
  head: Record<string, number>,
  recorded: Record<string, number>,
  tolerances: Tolerances,
): string | undefined {
  return Object.keys(recorded).find(
    (metric) => !(metric in head) && toleratedRise(tolerances, metric, 0) !== undefined,
  );
}
