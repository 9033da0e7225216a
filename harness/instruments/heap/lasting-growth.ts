import { rollup, sum } from 'd3-array';

/** What the page's heaps hold after a stretch of frames or set-ups, in bytes by kind of object. */
export interface Census {
  /** The frames or set-ups since the census before. */
  steps: number;
  bytes: Map<string, number>;
  /** Of the objects that were made in the stretch before this one. Absent for a kind that grows by being replaced. */
  survivors: Map<string, number>;
}

/** Bytes a step, by kind. */
export type Rates = Map<string, number>;

export function ratesBetween(before: Census, after: Census): Rates {
  const kinds = new Set([...before.bytes.keys(), ...after.bytes.keys()]);
  const change = (kind: string) => (after.bytes.get(kind) ?? 0) - (before.bytes.get(kind) ?? 0);
  return new Map([...kinds].map((kind) => [kind, change(kind) / after.steps]));
}

/** Without the kinds that fell, since what is freed once would hide a leak. */
export const totalRise = (rates: Rates) => sum(rates.values(), (rate) => Math.max(rate, 0));

/** A boxed number and a weak map's table can only grow for good along with the objects that hold them, or are its keys. */
const DEPENDENT = new Set(['number', 'WeakMap storage', 'WeakSet storage']);

/** The rise that may be a leak, after one stretch. V8 moves text between strings and their storage. */
export function suspectRise(rates: Rates): number {
  const suspects = [...rates].filter(([kind]) => !DEPENDENT.has(kind));
  const total = (same: [string, number][]) => sum(same, ([, rate]) => rate);
  return totalRise(rollup(suspects, total, ([kind]) => (kind === 'string storage' ? 'string' : kind)));
}

/**
 * The change that both stretches between three censuses share. A kind grows only by as much as outlives the next
 * stretch, so short-lived objects do not, however their number drifts. One that shrinks in both is set against the rest.
 */
export function lastingRates(first: Census, second: Census, third: Census): Rates {
  const later = ratesBetween(second, third);
  const lasting: Rates = new Map();
  for (const [kind, early] of ratesBetween(first, second)) {
    const late = later.get(kind) ?? 0;
    const survived = (third.survivors.get(kind) ?? Number.POSITIVE_INFINITY) / second.steps;
    const rate = early > 0 ? Math.max(Math.min(early, late, survived), 0) : Math.min(Math.max(early, late), 0);
    if (rate !== 0) lasting.set(kind, rate);
  }
  return lasting;
}
