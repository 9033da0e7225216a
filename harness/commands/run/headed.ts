import { setTimeout as delay } from 'node:timers/promises';
import { isHeadlessShell, resolveBrowser } from '../../browser/find.js';
import { BrowserSlot, DEFAULT_TIMEOUT_SECONDS, type PoolOptions } from '../../browser/pool.js';
import { Session } from '../../browser/session.js';
import { FramegateError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import type { PlannedCase } from '../../model/planned-case.js';
import type { Case } from '../../model/result.js';
import type { RunContext } from '../../pipeline/run-context.js';
import type { Entry } from './counting.js';

const FRAME_MS = 1000 / 60;
/** The page runs as it does when counted, with no instrument in it. */
const UNCOUNTED = { instruments: [], causes: false, profile: false, everyFrame: true };

/** A whole id picks its case, though it is also part of others: "n=50" of "n=500", or a page's of its actions'. */
export function caseToShow(cases: PlannedCase[], filter: readonly string[]): PlannedCase[] {
  const named = filter.length === 1 ? cases.filter(({ id }) => id === filter[0]) : [];
  if (named.length > 0) return named;
  if (cases.length <= 1) return cases;
  throw new FramegateError(
    `--headed shows one case, and ${cases.length} match. Choose one with --filter, such as "${cases[0]?.id}".`,
  );
}

/** Not yet started. It is asked for first, so that a missing display or browser is known before measuring. */
export async function windowedBrowser(options: PoolOptions): Promise<BrowserSlot> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new FramegateError('--headed needs a display, and DISPLAY is not set. Run it on a desktop, or use `ssh -X`.');
  }
  const executable = await resolveBrowser(options.browser, { headed: true });
  if (isHeadlessShell(executable)) {
    throw new FramegateError(`${executable} cannot open a window. For --headed, name a full Chrome with --browser.`);
  }
  return new BrowserSlot({ executable, gpu: options.gpu ?? 'swiftshader', headed: true }, LIMITS.timeoutSeconds);
}

/** Plays the case as it was measured, and then on and on, so that a person can use the page. */
async function play(session: Session): Promise<never> {
  const frame = () => Promise.all([session.step(), delay(FRAME_MS)]);
  try {
    await session.warmUp();
    await session.play(frame);
  } catch {
    // The measurement has reported it. A page that never drew may be waiting for a click.
  }
  for (;;) await frame();
}

function verdictLines({ id, verdict, error, findings }: Case): string[] {
  const failures = findings.filter(({ fails }) => fails).map(({ message }) => message);
  return [`${id}: ${verdict}`, ...(error?.split('\n') ?? failures).map((line) => `  ${line}`)];
}

/** Loads a measured case again in a window, which no fault closes. Where nobody is at a terminal, the timeout does. */
export async function show(
  browser: BrowserSlot,
  { counter: { planned }, judged }: Entry,
  { timeout = DEFAULT_TIMEOUT_SECONDS }: PoolOptions,
  { pool, progress }: RunContext,
): Promise<void> {
  browser.network = (await pool.timing()).network;
  const seconds = process.stdin.isTTY ? LIMITS.timeoutSeconds : timeout;
  const settings = { ...planned.settings, allow: [/^/, 'context-loss'] };
  let session: Session | undefined;
  try {
    const running = await browser.get();
    const [spare] = await running.pages();
    session = await Session.open(browser, { ...planned, settings }, { counting: UNCOUNTED });
    const { page } = session.tab;
    const closed = new Promise((resolve) => {
      page.once('close', resolve);
      running.once('disconnected', resolve);
    });
    await Promise.race([spare?.close(), closed]);
    // A frame that throws ends the playing, and leaves the page as it stands.
    play(session).catch(() => {});
    for (const line of verdictLines(judged)) progress(line);
    progress(`It is now in a window. Close that to finish${process.stdin.isTTY ? '' : `, or wait ${seconds} s`}.`);
    await Promise.race([closed, delay(seconds * 1000, undefined, { ref: false })]);
  } finally {
    await session?.tab.close();
    await browser.reset();
  }
}
