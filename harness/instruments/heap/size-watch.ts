import type { Tab } from '../../browser/tab.js';
import type { Heaps } from './heaps.js';
import { FLOORS } from './spec.js';

/** A counter that outgrows a small integer, and the like. */
const MOST_IGNORED_BYTES = 128;

/**
 * The cheap look at a stretch of frames: whether the heaps end it at the size at which they began. A fall is not
 * taken for that, since it can hide a leak. Anything else is for snapshots to explain.
 */
export async function watchSize(tab: Tab, heaps: Heaps): Promise<(frames: number) => Promise<boolean>> {
  const start = await heaps.size();
  const firstCall = tab.callCount;
  return async (frames) => {
    const ignored = Math.min(MOST_IGNORED_BYTES, (frames * FLOORS.frame) / 4);
    const end = await heaps.size();
    if (Math.abs(end - start) <= ignored) return true;
    // While V8 counts blocks, it keeps a little of each script that it compiles, and each call to the probe is one.
    await heaps.callIdly(tab.callCount - firstCall);
    const ownGrowth = (await heaps.size()) - end;
    return Math.abs(end - start - ownGrowth) <= ignored;
  };
}
