import { sum } from 'd3-array';
import { messageOf } from '../../model/errors.js';
import { CensusTaker } from './census.js';
import type { Heaps } from './heaps.js';
import { lastingRates, ratesBetween, suspectRise, totalRise } from './lasting-growth.js';
import { findKept, type Kept, withStacks } from './retainers.js';
import { FLOORS, type LeakPhase } from './spec.js';

/** Something that can be done again and again: frames, an action, or a scenario's set-up and disposal. */
export interface Repeatable {
  /** Does another stretch of it, and resolves to its frames or set-ups. */
  again(): Promise<number>;
  /** Does a little more of it, while allocations are tracked, unless that would take too long. */
  briefly(): Promise<unknown>;
}

export interface Leak {
  /** In a frame, or a set-up. */
  bytes: number;
  kept: Kept[];
}

/** Less is nothing. A set-up is dear, so a few new wrappers of DOM objects must not be a reason for another. */
const LEAST = { frame: 1, teardown: 256 };
export const NO_LEAK: Leak = { bytes: 0, kept: [] };
/** Growth that has slowed to less than this share may be a cache that filled up during the stretch. */
const STEADY = 0.75;

/** Repeats `work` for as long as it takes to tell whether the page's objects keep growing: one to three stretches. */
export async function searchForLeak(
  heaps: Heaps,
  work: Repeatable,
  phase: LeakPhase,
  { causes }: { causes: boolean },
): Promise<Leak> {
  const least = LEAST[phase];
  const taker = new CensusTaker(heaps);
  const next = async () => taker.take(await work.again());
  let first = await taker.take(0);
  let second = await next();
  if (suspectRise(ratesBetween(first, second)) < least) return NO_LEAK;
  let third = await next();
  let rates = lastingRates(first, second, third);
  if (totalRise(rates) >= least && totalRise(rates) < STEADY * totalRise(ratesBetween(first, second))) {
    [first, second, third] = [second, third, await next()];
    rates = lastingRates(first, second, third);
  }
  const bytes = sum(rates.values());
  if (bytes < least) return NO_LEAK;
  const leak = { bytes: Math.round(bytes), kept: causes ? findKept(taker.states, rates) : [] };
  if (!causes || bytes <= FLOORS[phase]) return leak;

  // The leak is known by now, so a failure costs only its lines.
  try {
    await heaps.trackAllocations();
    await work.briefly();
    await taker.take(0);
    return { ...leak, kept: withStacks(leak.kept, taker.states) };
  } catch (error) {
    heaps.notes.add(`The lines behind ${phase}.heapKept could not be found. ${messageOf(error).split('\n')[0]}`);
    return leak;
  }
}
