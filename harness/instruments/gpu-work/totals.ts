import { pairs } from 'd3-array';
import type { MetricOf } from '../../model/instrument-spec.js';
import { meansInOtherPhases } from '../../model/periodic-work.js';
import { AMOUNTS, type Amount } from './model/amounts.js';
import type { Amounts, Reading } from './model/protocol.js';
import type { gpuWork } from './spec.js';

type Metrics = Partial<Record<MetricOf<typeof gpuWork>, number>>;

const sum = (realms: Reading[], amount: Amount) => realms.reduce((total, { totals }) => total + totals[amount], 0);

export const totalsOf = (realms: Reading[]): Amounts =>
  Object.fromEntries(AMOUNTS.map((amount) => [amount, sum(realms, amount)])) as Amounts;

/** The other values that periodic work allows each mean. `series` holds running totals. */
export function otherPhases(series: Amounts[]): Record<string, number[]> {
  const perFrame = (amount: Amount) => pairs(series, (before, after) => after[amount] - before[amount]);
  return Object.fromEntries(
    AMOUNTS.map((amount) => [`frame.${amount}`, meansInOtherPhases(perFrame(amount)).map(Math.round)]),
  );
}

/** The metrics, in whole numbers, from each realm's running totals after warm-up and after the last frame. */
export function summarise(warm: Reading[], end: Reading[], frames: number): { metrics: Metrics; notes: string[] } {
  const perFrame = (amount: Amount) => Math.round((sum(end, amount) - sum(warm, amount)) / frames);
  const bytes = { 'frame.copyBytes': perFrame('copyBytes'), 'frame.bytesAllocated': perFrame('bytesAllocated') };
  const unmetered = [...new Set(end.flatMap((realm) => realm.unmetered))].join('; ');
  const isEmpty = unmetered !== '' && !end.some(({ hasMetered }) => hasMetered);
  const failure = end.find((realm) => realm.failure !== undefined)?.failure ?? (isEmpty ? unmetered : undefined);
  if (failure !== undefined) {
    return { metrics: bytes, notes: [`Fragments and shader operations could not be metered: ${failure}.`] };
  }
  return {
    metrics: {
      'frame.fragments': perFrame('fragments'),
      'frame.shaderOps': perFrame('shaderOps'),
      'startup.shaderOps': sum(warm, 'shaderOps'),
      ...bytes,
    },
    notes: unmetered ? [`Shader operations leave out what could not be metered: ${unmetered}.`] : [],
  };
}
