import type { Recorder } from '../../browser/instrument.js';
import type { Session } from '../../browser/session.js';
import { messageOf } from '../../model/errors.js';
import type { LoadOptions } from '../../model/protocol.js';
import type { Site } from '../../model/site.js';
import { Heaps } from './heaps.js';
import { type ForcedLayout, recordLayouts } from './layouts.js';
import { type Leak, NO_LEAK, searchForLeak } from './leak-search.js';
import { moreFrames, moreSetUps, SHORTEST_STRETCH, STRETCH_SHARE } from './repeats.js';
import { watchSize } from './size-watch.js';
import type { LeakPhase } from './spec.js';

export interface Artifact {
  layouts: number;
  forced: ForcedLayout[];
  /** Null where the search failed. */
  leaks: Partial<Record<LeakPhase, Leak | null>>;
  notes: string[];
  site: Site;
  options: LoadOptions;
}

/** In bytes a frame. V8's own lists of scripts and counters grow by about this much while it counts blocks. */
const SLIGHT_CHANGE = 64;
/** Weak maps and V8's caches take a stretch or two to find their size, and a short look costs far less than a snapshot. */
const SIZE_LOOKS = 3;

/** What the measured frames showed. */
interface Seen {
  causes: boolean;
  isDisposed: boolean;
  /** In the heaps' size, in bytes a frame. Infinite when it was not watched. */
  change: number;
}

/** Whether growth lasts, in the frames and over set-ups. */
async function findLeaks(session: Session, heaps: Heaps, seen: Seen) {
  const { change, isDisposed } = seen;
  const isFlat = change === 0;
  const leaks: Artifact['leaks'] = isFlat ? { frame: NO_LEAK } : {};
  const notes: string[] = [];
  // The case has been measured, and need not be one that can go on.
  const attempt = async (phase: LeakPhase, needs: string, search: () => Promise<Leak>) => {
    try {
      await heaps.stopProfiling();
      leaks[phase] = await search();
    } catch (error) {
      leaks[phase] = null;
      const [why] = messageOf(error).split('\n');
      notes.push(
        `${phase}.heapKept is not measured: it takes ${needs} to see whether growth lasts, and that failed. ${why}`,
      );
    }
  };
  let framesTried: Promise<void> | undefined;
  const tryFrames = () => {
    framesTried ??= attempt('frame', session.planned.action ? 'repeats of the action' : 'more frames', async () => {
      if (!isDisposed) await heaps.prime();
      const work = await moreFrames(session, { isDisposed });
      let last = change;
      for (let look = 0; look < SIZE_LOOKS; look++) {
        const changeOver = await watchSize(session.tab, heaps);
        last = await changeOver(await work.check(Math.abs(last) < SLIGHT_CHANGE));
        if (last === 0) return NO_LEAK;
        if (Math.abs(last) >= SLIGHT_CHANGE) break;
      }
      return searchForLeak(heaps, work, 'frame', seen);
    });
    return framesTried;
  };
  if (isDisposed) {
    const work = moreSetUps(session, isFlat ? undefined : tryFrames);
    await attempt('teardown', 'another set-up', () => searchForLeak(heaps, work, 'teardown', seen));
  }
  if (!isFlat) await tryFrames();
  return { leaks, notes: [...notes, ...heaps.notes] };
}

export async function record(session: Session, options: LoadOptions): Promise<Recorder<Artifact>> {
  const { tab, planned } = session;
  const heaps = new Heaps(tab);
  const layouts = await recordLayouts(session, options);
  // An action does everything for the first time, and a few frames do much for the first time or miss an array's growth.
  const { warmup, measure } = planned.settings;
  // The instruments do more in the first and the last measured frame, and let go of it in the frame after.
  const [from, to] = [2, measure - 1];
  const watchesFrames = !planned.action && to - from >= Math.max(SHORTEST_STRETCH, STRETCH_SHARE * (warmup + from));
  const seen: Seen = { causes: options.causes, change: Number.POSITIVE_INFINITY, isDisposed: false };
  let frames = 0;
  let changeOver: Awaited<ReturnType<typeof watchSize>> | undefined;
  return {
    async mark(at) {
      if (at === 'frame' && watchesFrames) {
        if (++frames === from - 1) await heaps.prime();
        if (frames === from) changeOver = await watchSize(tab, heaps);
        if (frames === to && changeOver) seen.change = await changeOver(to - from);
      }
      seen.isDisposed = at === 'disposed';
      await layouts.mark(at);
    },
    collect: () => ({ ...layouts.read(), leaks: {}, notes: [], site: planned.site, options }),
    study: async (artifact) => ({ ...artifact, ...(await findLeaks(session, heaps, seen)) }),
  };
}
