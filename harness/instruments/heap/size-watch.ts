import type { Heaps } from './heaps.js';
import { FLOORS } from './spec.js';

/** A counter that outgrows a small integer, and the like. */
const MOST_IGNORED_BYTES = 128;
/** Weak maps and V8's caches may change by this much before they have found their size. */
const SETTLING_BYTES = 1024;
const LOOKS = 2;

/**
 * The cheap look at a stretch of frames, which `run` makes. Only an unchanged size shows that nothing leaks, since a
 * fall can hide a leak. Anything else is for snapshots to explain.
 */
export async function staysFlat(heaps: Heaps, run: () => Promise<number>): Promise<boolean> {
  let size = await heaps.size();
  for (let look = 0; look < LOOKS; look++) {
    const [before, frames] = [size, await run()];
    size = await heaps.size();
    const change = Math.abs(size - before);
    if (change <= Math.min(MOST_IGNORED_BYTES, (frames * FLOORS.frame) / 4)) return true;
    if (change > SETTLING_BYTES) break;
  }
  return false;
}
