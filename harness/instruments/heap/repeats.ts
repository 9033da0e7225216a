import { playAgain } from '../../browser/replay.js';
import type { Session } from '../../browser/session.js';
import type { Repeatable } from './leak-search.js';

/** Stretches are multiples of this, so that work done every few frames falls evenly into them. */
const PERIOD = 30;
const LONGEST_STRETCH = 600;
/** A full array grows by half, so a stretch must add more than that share of the frames so far to be sure to see it. */
const STRETCH_SHARE = 0.6;
/** Tracking only finds lines and never decides a count, so it may stop by the real clock. */
const TRACKING_MS = 3000;

async function runFrames(session: Session, count: number, until = Number.POSITIVE_INFINITY): Promise<void> {
  for (let frame = 0; frame < count && performance.now() < until; frame++) {
    session.tab.renewDeadline();
    await session.step();
  }
}

/** More frames of a page, or of a scenario. One that has been disposed of is first set up and played again. */
export async function moreFrames(session: Session, { isDisposed }: { isDisposed: boolean }): Promise<Repeatable> {
  const { action, settings } = session.planned;
  if (action) return { again: () => playAgain(session), briefly: () => playAgain(session) };
  let frames = settings.warmup + settings.measure;
  if (isDisposed) await session.setUp();
  // The first frame after the measured ones runs some of the harness's code for the first time.
  await runFrames(session, isDisposed ? frames : 1);
  return {
    async again(period = PERIOD) {
      const stretch = Math.min(Math.ceil((frames * STRETCH_SHARE) / period) * period, LONGEST_STRETCH);
      await runFrames(session, stretch);
      frames += stretch;
      return stretch;
    },
    briefly: () => runFrames(session, PERIOD, performance.now() + TRACKING_MS),
  };
}

/**
 * More lives of a scenario. Each has a frame, since engines make much of what they keep when they first draw.
 * A set-up is dear, so `first` may stand in for the first life, up to its disposal.
 */
export function moreSetUps(session: Session, first?: () => Promise<unknown>): Repeatable {
  const usual = async () => {
    session.tab.renewDeadline();
    await session.setUp();
    await session.step();
  };
  let live = first ?? usual;
  const again = async () => {
    await live();
    live = usual;
    await session.dispose();
    return 1;
  };
  return { again, briefly: again };
}
