import type { Recorder } from '../../browser/instrument.js';
import type { Session } from '../../browser/session.js';
import { messageOf } from '../../model/errors.js';
import type { LoadOptions } from '../../model/protocol.js';
import type { Site } from '../../model/site.js';
import { Heaps } from './heaps.js';
import { type ForcedLayout, Layouts } from './layouts.js';
import { type Leak, NO_LEAK, searchForLeak } from './leak-search.js';
import { moreFrames, moreSetUps } from './repeats.js';
import { watchSize } from './size-watch.js';
import { FLOORS } from './spec.js';

export type LeakPhase = keyof typeof FLOORS;

export interface Artifact {
  layouts: number;
  forced: ForcedLayout[];
  leaks: Partial<Record<LeakPhase, Leak>>;
  notes: string[];
  site: Site;
  options: LoadOptions;
}

/** Tracing is dear, so it waits for an action or for the first layout after the first frame. */
async function recordLayouts({ tab, planned }: Session, { causes }: LoadOptions) {
  const layouts = await Layouts.watch(tab);
  const counts = { firstFrame: 0, warm: 0, end: 0 };
  let [frames, traced] = [0, 0];
  let forced: ForcedLayout[] = [];
  const mark: Recorder<unknown>['mark'] = async (at) => {
    if (at === 'disposed') return;
    if (at === 'frame') [frames, traced] = [frames + 1, traced + Number(layouts.isTracing)];
    else counts[at] = await layouts.count();
    if (at === 'end') forced = layouts.isTracing ? await layouts.forced(traced) : [];
    else if (causes && !layouts.isTracing && at !== 'firstFrame') {
      if (planned.action || (await layouts.count()) > counts.firstFrame) await layouts.startTracing();
    }
  };
  return { mark, read: () => ({ layouts: (counts.end - counts.warm) / frames, forced }) };
}

export async function record(session: Session, options: LoadOptions): Promise<Recorder<Artifact>> {
  const { tab, planned } = session;
  const heaps = new Heaps(tab);
  const layouts = await recordLayouts(session, options);
  // The harness runs some of its code for the first time in the first measured frame.
  const skipped = planned.settings.measure > 1 ? 1 : 0;
  let frames = 0;
  let hasKeptSize: Awaited<ReturnType<typeof watchSize>> | undefined;
  let isFlat = false;
  let isDisposed = false;

  const search = (phase: LeakPhase, work: Parameters<typeof searchForLeak>[1]) =>
    searchForLeak(heaps, work, { causes: options.causes, floor: FLOORS[phase] });
  const searches: Record<LeakPhase, () => Promise<Leak | undefined>> = {
    teardown: async () => (isDisposed ? search('teardown', moreSetUps(session)) : undefined),
    async frame() {
      if (isFlat) return NO_LEAK;
      const work = await moreFrames(session, { isDisposed });
      const hasStopped = await watchSize(tab, heaps);
      return (await hasStopped(await work.again())) ? NO_LEAK : search('frame', work);
    },
  };

  return {
    async mark(at) {
      if (at === 'frame') frames++;
      // An action does all for the first time, so only its repeats can tell.
      const isStart = (at === 'warm' || at === 'frame') && frames === skipped && !planned.action;
      if (isStart) hasKeptSize = await watchSize(tab, heaps);
      if (at === 'end' && hasKeptSize) isFlat = await hasKeptSize(frames - skipped);
      isDisposed = at === 'disposed';
      await layouts.mark(at);
    },
    collect: () => ({ ...layouts.read(), leaks: {}, notes: [], site: planned.site, options }),
    async study(artifact) {
      const { leaks, notes } = artifact;
      for (const phase of ['teardown', 'frame'] as const) {
        // The case has been measured, and need not be one that can go on.
        leaks[phase] = await searches[phase]().catch((error: unknown) => {
          const more =
            phase === 'teardown' ? 'be set up again' : planned.action ? 'repeat its action' : 'run more frames';
          const [why] = messageOf(error).split('\n');
          return void notes.push(
            `${phase}.heapKept is not measured: it has to ${more} to show whether growth lasts, and that failed. ${why}`,
          );
        });
      }
      return { ...artifact, notes: [...notes, ...heaps.notes] };
    },
  };
}
