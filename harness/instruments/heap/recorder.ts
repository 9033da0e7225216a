import { sum } from 'd3-array';
import type { Later } from '../../browser/continuation.js';
import type { Recorder } from '../../browser/instrument.js';
import type { Session } from '../../browser/session.js';
import { type Lost, lost } from '../../model/count-state.js';
import { messageOf } from '../../model/errors.js';
import type { LoadOptions } from '../../model/protocol.js';
import { longestPeriod } from '../../model/realms.js';
import type { WorkLog } from '../../model/work.js';
import { Heaps, type Weighed } from './heaps.js';
import { type Holdings, watchHoldings } from './holdings.js';
import { type ForcedLayout, recordLayouts } from './layouts.js';
import { type Growth, NO_GROWTH, type Repeatable, searchForLeak, totalOf } from './leak-search.js';
import { nameLeak } from './naming.js';
import { canGoOn, moreFrames, moreLives, morePeriods, moreReplays } from './repeats.js';
import type { Kept } from './retainers.js';
import { FLOORS, type LeakPhase } from './spec.js';

export interface Leak extends Growth {
  /** In a frame, or a set-up. */
  bytes: number;
  kept: Kept[];
}

export interface Artifact {
  layouts: number;
  forced: ForcedLayout[];
  /** The layouts of start-up and of single frames. */
  bursts: WorkLog;
  leaks: Partial<Record<LeakPhase, Leak | Lost>>;
  holdings?: Holdings | Lost;
  notes: string[];
  options: LoadOptions;
}

const firstLine = (error: unknown) => messageOf(error).split('\n')[0]?.replace(/\.$/, '');

/** Whether growth lasts, in further frames and over set-ups. The measured frames hold the other instruments' growth. */
async function findLeaks(
  session: Session,
  later: Later,
  measured: number,
  { causes, skipsTimers }: LoadOptions,
  holdingsOf: (first: Weighed) => Promise<Holdings>,
) {
  const { action, kind, settings } = session.planned;
  const heaps = new Heaps(session);
  const leaks: Artifact['leaks'] = {};
  const notes: string[] = [];
  let holdings: Artifact['holdings'];
  let latest: Weighed | undefined;
  /** The first weighing of all also tells what the page holds. */
  const weighHeaps = async () => {
    latest = await heaps.weigh();
    holdings ??= await holdingsOf(latest);
    return latest;
  };
  const search = async (phase: LeakPhase, needs: string, begin: () => Promise<Repeatable>) => {
    delete leaks[phase];
    const weighings: Weighed[] = [];
    const weigh = async () => {
      const weights = await weighHeaps();
      weighings.push(weights);
      return weights;
    };
    // The case has been measured, and need not be one that can go on.
    try {
      const work = await begin();
      const growth = await searchForLeak(weigh, work);
      const leak: Leak = { ...growth, bytes: Math.round(sum(Object.values(growth.rates))), kept: [] };
      leaks[phase] = leak;
      if (causes && leak.bytes > FLOORS[phase]) leak.kept = await nameLeak(heaps, work, growth.rates, weighings);
    } catch (error) {
      if (leaks[phase]) notes.push(`What ${phase}.heapKept holds could not be named. ${firstLine(error)}.`);
      else leaks[phase] = lost(`it takes ${needs} to see whether growth lasts, and that failed (${firstLine(error)})`);
    }
  };

  const { hasBeenDisposed } = session;
  if (action) {
    await search('frame', 'repeats of the action', async () => moreReplays(later, measured));
  } else if (!canGoOn(session)) {
    leaks.frame = { ...NO_GROWTH, bytes: 0, kept: [] };
  } else {
    const done = settings.warmup + measured;
    const frames = moreFrames(session, later, done);
    const { round } = frames;
    await search('frame', 'more frames', async () => {
      await later.frames(hasBeenDisposed ? done : 1);
      return frames;
    });
    const period = kind === 'page' && !skipsTimers ? longestPeriod(session.status.realms) : 0;
    const isQuiet = leaks.frame && 'bytes' in leaks.frame && leaks.frame.bytes <= FLOORS.frame;
    // Without frames this is quick, but what the frames would have freed stays, so it only gives cause for a search.
    const growsInTimers = async (before: Weighed) => {
      await later.skipPeriod();
      return totalOf(await weighHeaps()) - totalOf(before) > FLOORS.frame * period;
    };
    if (isQuiet && period > round && latest && (await growsInTimers(latest).catch(() => false)))
      await search('frame', 'more frames', async () => morePeriods(frames, period));
  }
  if (hasBeenDisposed) {
    await search('teardown', 'another set-up', () => later.endLife().then(() => moreLives(later, 2)));
  }
  if (!holdings) {
    await weighHeaps().catch((error) => {
      holdings = lost(`the page could not be weighed (${firstLine(error)})`);
    });
  }
  return { leaks, holdings, notes };
}

export async function record(session: Session, options: LoadOptions): Promise<Recorder<Artifact>> {
  const layouts = await recordLayouts(session, options);
  const holdingsOf = await watchHoldings(session, options.causes);
  let measured = 0;
  return {
    async mark(at) {
      if (at === 'frame') measured++;
      await layouts.mark(at);
    },
    collect: () => ({ ...layouts.read(), bursts: {}, leaks: {}, notes: [], options }),
    beforeTimers: layouts.beforeTimers,
    afterTimerStep: layouts.afterStep,
    conclude: async (artifact, _, timers) => ({ ...artifact, bursts: layouts.bursts(timers) }),
    study: async (artifact, later) => ({
      ...artifact,
      ...(await findLeaks(session, later, measured, options, holdingsOf)),
    }),
  };
}
