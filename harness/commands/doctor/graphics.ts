import type { Browser } from 'puppeteer-core';
import { softwareCaveat } from '../../browser/adapter.js';
import type { BrowserSlot } from '../../browser/pool.js';
import { Session } from '../../browser/session.js';
import { canvasPictureSchema } from '../../instruments/picture/protocol.js';
import { picture } from '../../instruments/picture/spec.js';
import { FramegateError, messageOf } from '../../model/errors.js';
import { formatNumber } from '../../model/format.js';
import type { PlannedCase } from '../../model/planned-case.js';
import { resolveSettings } from '../../model/settings.js';
import { readBundle } from '../../system/bundles.js';
import { type Server, startServer } from '../../targets/server.js';
import { openSite } from '../../targets/site.js';
import type { Diagnosis } from './diagnosis.js';

/** Chromium gives 5 µs to an isolated page, and 100 µs to any other. */
const FINE_CLOCK_MS = 0.02;
const REMEDIES = {
  swiftshader:
    'Unset VK_DRIVER_FILES and VK_ICD_FILENAMES. If that is not it, name a current Chrome or Chromium with --browser.',
  hardware:
    "Install the GPU's driver (on Linux, its Vulkan driver too) and give any container the device, or use --gpu swiftshader.",
};

export function serveDoctorPage(): Promise<Server> {
  const files = new Map([
    ['/', '<!doctype html><body><script src="doctor-page.js"></script>'],
    ['/doctor-page.js', readBundle('doctor-page.js')],
  ]);
  return startServer(async (path) => {
    const body = files.get(path);
    return body === undefined ? undefined : { body };
  });
}

export async function doctorCase({ origin }: Server, api: 'WebGL' | 'WebGPU'): Promise<PlannedCase> {
  const target = `${origin}/#${api}`;
  const site = await openSite({ kind: 'url', path: target, name: api, page: { target } }, { root: '.' }, {});
  const settings = resolveSettings('scenario', { frames: { warmup: 10, measure: 20 } });
  return { id: api, scenario: api, params: {}, kind: 'page', site, settings, checks: [] };
}

/** An adapter counts only once it has drawn a picture: some are handed out and then cannot present. */
export async function checkAdapter(browser: BrowserSlot, planned: PlannedCase): Promise<Diagnosis> {
  const subject = planned.id;
  let seen: Session | undefined;
  const adapter = () => seen?.surfaces[0]?.adapter;
  try {
    const counting = { instruments: [picture.id], causes: false, profile: false, everyFrame: true };
    const brief = { ...planned, settings: { ...planned.settings, warmup: 1 } };
    await Session.use(browser, brief, { counting }, async (session) => {
      seen = session;
      await session.warmUp();
      await session.step();
      const canvases = (await session.ask(picture.id, canvasPictureSchema.array(), 'pictures')).flat();
      await session.inspect();
      if (canvases.every(({ blank }) => blank)) throw new FramegateError('It drew a blank picture.');
    });
    return { subject, found: adapter() ?? '', level: 'ok' };
  } catch (error) {
    const [cause = ''] = messageOf(error)
      .replace(/^The page threw /, '')
      .split(/\n|(?<=\.) (?=[A-Z(])/);
    const name = adapter() ?? '';
    const found = cause.includes(name) ? cause : `${name}: ${cause}`;
    const { gpu } = browser.settings;
    return { subject, found, level: 'problem', remedy: softwareCaveat(gpu).trim() || REMEDIES[gpu] };
  }
}

/** Runs in the page. */
function smallestTick(): number {
  let smallest = Infinity;
  for (let ticks = 0, last = performance.now(); ticks < 100; ) {
    const now = performance.now();
    if (now > last) [smallest, last, ticks] = [Math.min(smallest, now - last), now, ticks + 1];
  }
  return smallest;
}

/** In a page without the probe, which would replace the clock. */
export async function checkClock(browser: Browser, { origin }: Server): Promise<Diagnosis> {
  // Closing a context fails if the browser dies, where closing a page would wait for ever.
  const context = await browser.createBrowserContext();
  try {
    const page = await context.newPage();
    await page.goto(origin);
    const tick = await page.evaluate(smallestTick);
    const seen = { subject: 'clock', found: `${formatNumber(tick * 1000)} µs steps` };
    if (tick <= FINE_CLOCK_MS) return { ...seen, level: 'ok' };
    const remedy =
      'Short frames will be timed coarsely. Name a current Chrome, free of privacy policies, with --browser.';
    return { ...seen, level: 'warning', remedy };
  } finally {
    await context.close();
  }
}
