import * as z from 'zod';
import type { BrowserSlot } from '../browser/lab.js';
import { resolverFor } from '../browser/tab.js';
import { type Bitmap, PICTURE_SIDE, shrink } from '../model/bitmap.js';
import { rawTraceSchema, type TracePhase } from '../model/causes.js';
import type { Counts } from '../model/counts.js';
import { FramegateError } from '../model/errors.js';
import { encodePng } from '../model/png.js';
import type { CanvasPicture } from '../model/protocol.js';
import { allows } from '../model/settings.js';
import type { PlannedCase } from '../targets/cases.js';
import { studyAction } from './action-study.js';
import { resolveTraces } from './attribution.js';
import { CountSheet } from './count-sheet.js';
import { Session } from './session.js';

const APIS = ['webgpu', 'webgl2', 'webgl'] as const;
const STILL_NOTE =
  'It drew only during start-up, so that is what was measured. To measure it in use, add `actions` to the config.';

/** Several canvases stand side by side. */
function sideBySide(canvases: CanvasPicture[]): Bitmap {
  const width = canvases.reduce((sum, each) => sum + each.width, 0);
  const height = Math.max(...canvases.map((each) => each.height));
  const data = Buffer.alloc(width * height * 4, Uint8Array.of(0, 0, 0, 255));
  let left = 0;
  for (const canvas of canvases) {
    const pixels = Buffer.from(canvas.pixels, 'base64');
    const row = canvas.width * 4;
    for (let y = 0; y < canvas.height; y++) pixels.copy(data, (y * width + left) * 4, y * row, (y + 1) * row);
    left += canvas.width;
  }
  return shrink({ width, height, data }, PICTURE_SIDE);
}

function mainSurface({ surfaces, planned }: Session) {
  const drawn = surfaces.filter((each) => each.drawn);
  const candidates = drawn.length === 0 && allows(planned.settings, 'blank') ? surfaces : drawn;
  const [main] = APIS.flatMap((api) => candidates.filter((each) => each.api === api));
  if (main) return main;
  throw new FramegateError(
    'It never drew with WebGL or WebGPU, so its canvas is blank and nothing was measured. Check that `frame` draws.',
  );
}

/** Undefined when the page stopped drawing unforeseen, so that its last picture was not kept. */
async function countSession(session: Session, isTracing: boolean): Promise<Counts | undefined> {
  const { tab, planned } = session;
  const enter = async (phase: TracePhase, ...frame: number[]) =>
    isTracing && tab.call(z.unknown(), 'realm.enter', phase, ...frame);
  const readTraces = async () => (isTracing ? tab.call(z.array(rawTraceSchema), 'realm.traces') : undefined);
  await session.warmUp();
  const sheet = new CountSheet(session.status, { series: planned.action !== undefined });
  await enter('frame', ...(planned.action ? [0] : []));
  const frames = await session.play(async (last) => {
    sheet.addFrame(await session.step({ last }));
    if (planned.action) await enter('frame', sheet.frames);
  });
  await enter('teardown');

  const canvases = (await session.inspect(true)).flatMap((realm) => realm.canvases);
  if (canvases.some(({ stale }) => stale)) return undefined;
  const { api, adapter } = mainSurface(session);
  if (canvases.length > 0 && canvases.every(({ blank }) => blank) && !allows(planned.settings, 'blank')) {
    throw new FramegateError(
      "The canvas ended blank: every pixel is one colour, so nothing visible was drawn. If that is meant, set `allow: 'blank'`.",
    );
  }
  if (planned.action && sheet.isStill) {
    throw new FramegateError(
      'The action drew nothing. Check that its input reaches the canvas, and that `step()` follows it.',
    );
  }
  if (planned.kind === 'scenario' && (await session.dispose())) {
    sheet.addTeardown(session.status);
    await session.inspect(false);
  }

  const { realms } = session.status;
  const picture = canvases.length > 0 ? { picture: encodePng(sideBySide(canvases)) } : {};
  const counts: Counts = {
    measurement: { api, adapter, ...sheet.summary(), ...picture },
    loads: 1,
    notes: [
      ...new Set([
        ...(sheet.isStill && !allows(planned.settings, 'blank') ? [STILL_NOTE] : []),
        ...realms.flatMap(({ notes }) => notes),
        ...tab.loads.notes,
      ]),
    ],
    entropy: [...new Set(realms.flatMap(({ entropy }) => entropy))],
  };
  const traces = await readTraces();
  if (traces) {
    const { causes, notes } = await resolveTraces(traces, frames, resolverFor(planned.site));
    Object.assign(counts, { causes, notes: [...counts.notes, ...notes] });
  }
  if (!planned.action) return counts;
  const { notes, ...action } = await studyAction(session, counts.measurement, { traces, enter, readTraces });
  return { ...counts, action, notes: [...counts.notes, ...notes] };
}

/** One load of a case with the spies on. The `trace` pass also takes stacks, and so gives `causes`. */
export async function countOnce(browser: BrowserSlot, planned: PlannedCase, pass: 'count' | 'trace'): Promise<Counts> {
  const load = (everyPicture: boolean) =>
    Session.use(browser, planned, { pass, everyPicture }, (session) => countSession(session, pass === 'trace'));
  const counts = (await load(planned.action !== undefined)) ?? (await load(true));
  if (!counts) throw new Error('A picture was not kept, though every frame should have been');
  return counts;
}
