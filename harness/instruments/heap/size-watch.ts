import type { Tab } from '../../browser/tab.js';
import type { Heaps } from './heaps.js';
import { FLOORS } from './spec.js';

/** A counter that outgrows a small integer, and the like. */
const MOST_IGNORED_BYTES = 128;

/**
 * The cheap look at a stretch of frames: by how many bytes a frame the heaps' size changed. Only 0 shows that nothing
 * leaks, since a fall can hide a leak. Anything else is for more frames, and then snapshots, to explain.
 */
export async function watchSize(tab: Tab, heaps: Heaps): Promise<(frames: number) => Promise<number>> {
  const start = await heaps.size();
  const firstCall = tab.callCount;
  return async (frames) => {
    const isNothing = (bytes: number) => Math.abs(bytes) <= Math.min(MOST_IGNORED_BYTES, (frames * FLOORS.frame) / 4);
    const end = await heaps.size();
    if (isNothing(end - start)) return 0;
    // While V8 counts blocks, it keeps a little of each script that it compiles, and each call to the probe is one.
    await heaps.callIdly(tab.callCount - firstCall);
    const change = end - start - ((await heaps.size()) - end);
    return isNothing(change) ? 0 : change / frames;
  };
}
