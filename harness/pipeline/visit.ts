// A quick load with no instrument in it, to see whether a page draws at all.
import { shows } from '../browser/landing.js';
import type { BrowserSlot } from '../browser/pool.js';
import { Session } from '../browser/session.js';
import type { Tab } from '../browser/tab.js';
import { FramegateError } from '../model/errors.js';
import type { PlannedCase } from '../model/planned-case.js';

const UNCOUNTED = { instruments: [], causes: false, profile: false, everyFrame: false };
/** How long a page may go without a canvas: ten seconds of its clock, or about one of finding it idle. */
const PATIENCE = { steps: 600, polls: 40 };

async function getsCanvas(session: Session): Promise<boolean> {
  const waited = { steps: 0, polls: 0 };
  while (session.surfaces.length === 0 && waited.steps < PATIENCE.steps && waited.polls < PATIENCE.polls) {
    if (await session.advance()) Object.assign(waited, { steps: waited.steps + 1, polls: 0 });
    else waited.polls++;
  }
  return session.surfaces.length > 0 || session.tab.guard(shows(session.tab.client, 'canvas'));
}

/** The case with nothing to fail it but a crash or its timeout. */
export const allowingFaults = (planned: PlannedCase): PlannedCase => ({
  ...planned,
  settings: { ...planned.settings, allow: [/^/, 'context-loss'] },
});

/** Brings a page to its first draw of any kind, if it has one, and hands it to `look`. It rejects on a fault that is not allowed. */
export function visit<Seen>(
  browser: BrowserSlot,
  planned: PlannedCase,
  look: (session: Session, stoppedBy?: FramegateError) => Promise<Seen>,
  watch?: (tab: Tab) => void,
): Promise<Seen> {
  const brief = {
    ...planned,
    ready: undefined,
    action: undefined,
    is2d: true,
    settings: { ...planned.settings, warmup: 0 },
  };
  const options = { counting: UNCOUNTED, beforeLoad: async ({ tab }: Session) => watch?.(tab) };
  return Session.use(browser, brief, options, async (session) => {
    let stoppedBy: FramegateError | undefined;
    if (planned.prepare || (await getsCanvas(session))) {
      await session.warmUp().catch((error) => {
        if (!(error instanceof FramegateError)) throw error;
        stoppedBy = error;
      });
    }
    await session.tab.guard(Promise.resolve());
    return look(session, stoppedBy);
  });
}
