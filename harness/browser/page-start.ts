import { setTimeout as delay } from 'node:timers/promises';
import { FramegateError } from '../model/errors.js';
import { formatNumber, plural } from '../model/format.js';
import type { PlannedCase } from '../model/planned-case.js';
import { refuseWrongScreen } from './landing.js';
import type { Session } from './session.js';
import { holds, runUserCode } from './user-code.js';

/** How long a page may take to draw or get ready: a minute of its clock, or about 5 s of finding it idle. */
const MAX_LOADING_STEPS = 3600;
const MAX_IDLE_POLLS = 250;
/** Where frames are slow, this share of the page's timeout ends the wait, so that the error can say what it was for. */
const LOADING_SHARE = 0.8;
const POLL_MS = 10;
/** `prepare` runs on a held clock, so that it lands in the same frame every time, unless it seems to need the clock. */
const PREPARE_HOLD_MS = 3000;
/** What a page draws in 2D may be a loading screen for this many frames, or real seconds, and while a long timer waits. */
const LOADING_IN_2D = { steps: 720, seconds: 30, timerMs: 1000, grace: 90 };

/** The wait for WebGL or WebGPU has used up this load. One whose case `is2d` starts at the first 2D draw. */
export class DrawsOnlyIn2d extends FramegateError {
  override message =
    'It drew with WebGL or WebGPU before, and now only in 2D. If its engine fell back to Canvas 2D, find out why with --headed. If that is intended, run with --update.';
}

/** The page had all the time that it could use. */
export class NeverStarted extends FramegateError {}

async function runPrepare(session: Session, prepare: NonNullable<PlannedCase['prepare']>): Promise<void> {
  const { tab } = session;
  tab.progress.begin({ doing: 'in `prepare`' });
  let isDone = false;
  const work = runUserCode(tab, 'prepare', () => prepare(tab.page)).finally(() => {
    isDone = true;
  });
  await Promise.race([work, delay(PREPARE_HOLD_MS, undefined, { ref: false })]);
  while (!isDone) await Promise.race([work, session.advance().then(() => delay(POLL_MS))]);
  await work;
  await session.settle();
}

/** Whether it has drawn what is to be measured. */
const hasStarted = ({ hasDrawn, is2d, planned }: Session) => hasDrawn && (!is2d || planned.is2d === true);

function mayStillLoad({ planned, surfaces, status, tab }: Session, steps: number): boolean {
  if (planned.is2d === false || surfaces.some(({ api }) => api !== '2d')) return true;
  const isWaiting = status.realms.some(({ lastTimeout = 0 }) => lastTimeout >= LOADING_IN_2D.timerMs);
  return isWaiting || (steps <= LOADING_IN_2D.steps && tab.progress.seconds < LOADING_IN_2D.seconds);
}

function neverStarted({ hasDrawn, surfaces }: Session): string {
  if (hasDrawn) return 'The page drew, but its `ready` condition never became true. Check it with --headed.';
  const why =
    surfaces.length > 0
      ? 'It made a context but drew nothing with it, so its canvas is blank'
      : 'It made no WebGL or WebGPU context, and drew on no 2D canvas in the document';
  return `The page never drew. ${why}. If it waits for a click, add a \`prepare\` step to the config; --headed shows it.`;
}

function tooSlow(session: Session, steps: number, timeout: number): string {
  const awaited = hasStarted(session) ? '`ready` was not yet true' : 'it had not yet drawn';
  const clock = formatNumber(Math.round(steps / 6) / 10);
  return `The page was too slow for the timeout of ${timeout} s: after ${plural(steps, 'frame')}, which is ${clock} s of its own clock, ${awaited}. Raise --timeout or, if it should have started by then, look at it with --headed.`;
}

/**
 * Brings a page to its first draw, and until it is `ready`. Resolves to the warm-up frames already run: one, if the
 * first draw came in a frame.
 */
export async function startPage(session: Session, timeout: number): Promise<number> {
  const {
    tab,
    planned: { prepare, ready },
  } = session;
  if (prepare) await runPrepare(session, prepare);
  tab.progress.begin({ doing: ready === undefined ? 'waiting for the first draw' : 'waiting for `ready`' });
  let steps = 0;
  let didStep = false;
  let idlePolls = 0;
  let loadingUntil = 0;
  while (!hasStarted(session) || (ready !== undefined && !(await holds(tab, ready)))) {
    const isLate = tab.progress.seconds > timeout * LOADING_SHARE;
    const isOver = steps > MAX_LOADING_STEPS || idlePolls > MAX_IDLE_POLLS || (isLate && idlePolls > 60);
    if (session.is2d && !session.planned.is2d) {
      if (mayStillLoad(session, steps)) loadingUntil = steps + LOADING_IN_2D.grace;
      if (isOver || steps > loadingUntil || (isLate && session.planned.is2d === undefined)) throw new DrawsOnlyIn2d();
    }
    if (isLate && didStep) throw new FramegateError(tooSlow(session, steps, timeout));
    if (isOver) {
      await refuseWrongScreen(session, false);
      throw new NeverStarted(neverStarted(session));
    }
    didStep = await session.advance();
    if (didStep) tab.progress.addFrame();
    [steps, idlePolls] = didStep ? [steps + 1, 0] : [steps, idlePolls + 1];
  }
  await refuseWrongScreen(session, true);
  return didStep && ready === undefined ? 1 : 0;
}
