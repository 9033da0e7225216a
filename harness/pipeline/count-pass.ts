import type { ActiveInstrument, Derived, Mark } from '../browser/instrument.js';
import { DrawsOnlyIn2d } from '../browser/page-start.js';
import type { BrowserSlot } from '../browser/pool.js';
import { repeatUnderPolicy } from '../browser/questions.js';
import { Session } from '../browser/session.js';
import { StalePixels } from '../browser/stale-pixels.js';
import type { Tab } from '../browser/tab.js';
import { joinWork } from '../costs/joined-work.js';
import { PROBE } from '../model/baseline.js';
import type { Counts } from '../model/counts.js';
import type { PlannedCase } from '../model/planned-case.js';
import type { LoadOptions } from '../model/protocol.js';
import type { Measurement } from '../model/result.js';
import { type Attached, ContinuedLoad, LaterTimerFailed } from './continued-load.js';
import { describeUnsettled, isUntuned, type Outlook } from './look-ahead.js';
import { mainSurface } from './main-surface.js';
import { findSettings } from './scene-settings.js';
import { findPace, wasSliced, withHitchesOf } from './sliced-work.js';
import { checkLoop } from './stopped-loop.js';

/** What a count is asked for, besides the counts. */
export interface Detail extends Partial<Pick<LoadOptions, 'causes' | 'profile' | 'everyFrame'>> {
  /** Whether to look for a loading screen even if the measured frames hold no change. Undefined looks for nothing. */
  looksAhead?: boolean;
  /** Called with each tab, before its page loads. */
  watch?(tab: Tab): void;
}

interface LoadDetail extends Detail {
  /** Sets the clock running at the end of warm-up. */
  msPerRead?: number;
}

interface Load {
  surface: Pick<Measurement, 'api' | 'adapter' | 'stoppedAt'>;
  /** Absent where it takes a load of its own. */
  outlook?: Outlook;
  edition: number;
  steadyFrames: number;
  /** How often each step read the clock, beyond the usual. */
  clockReads: number[];
  nondeterminism: string[];
  parts: Derived[];
}

/** Takes the page from its set-up to its teardown. */
async function play(session: Session, mark: (at: Mark) => Promise<void>): Promise<Load['surface']> {
  await session.warmUp(() => mark('firstFrame'));
  await mark('warm');
  let measured = 0;
  await session.play(async (mayBeLast) => {
    await session.step({ mayBeLast, measured: measured++ });
    await mark('frame');
  });
  const stop = checkLoop(session);
  await mark('end');
  await session.inspect();
  const { api, adapter } = await mainSurface(session);
  if (session.planned.kind === 'scenario' && (await session.dispose())) {
    await mark('disposed');
    await session.inspect();
  }
  return { api, adapter, ...stop };
}

/** One load with these instruments in it. It gives nothing if the page has read stale pixels. */
async function load(
  browser: BrowserSlot,
  planned: PlannedCase,
  instruments: readonly ActiveInstrument[],
  options: LoadOptions,
  { looksAhead, watch, msPerRead }: LoadDetail,
  stale: StalePixels,
): Promise<Load | undefined> {
  const attached: Attached[] = [];
  const beforeLoad = async (session: Session) => {
    watch?.(session.tab);
    if (!options.everyFrame) stale.watch(session.tab);
    for (const instrument of instruments) {
      attached.push({ instrument, recorder: await instrument.attach(session, options), artifact: undefined });
    }
  };
  const counting = { ...options, instruments: instruments.map(({ id }) => id) };
  const measure = async (session: Session) => {
    const continued = new ContinuedLoad(session, attached);
    const surface = await play(session, async (at) => {
      if (at === 'warm' && msPerRead) await session.runClock(msPerRead);
      continued.mark(at);
      for (const { recorder } of attached) await recorder.mark?.(at);
    });
    const { realms } = session.status;
    const notes = [...realms.flatMap((realm) => realm.notes), ...session.tab.loads.notes];
    for (const each of attached) each.artifact = await each.recorder.collect();
    const settings = options.causes ? await findSettings(session) : {};
    const outlook = await continued.run(options, looksAhead);
    const parts = await continued.derive();
    return {
      surface,
      outlook,
      edition: Math.max(...realms.map((realm) => realm.edition)),
      // What an action does is not what the warm-up did.
      steadyFrames: planned.action ? 0 : session.frames.countSteady(planned.settings.warmup, planned.settings.measure),
      clockReads: continued.clockReads.beyondUsual,
      nondeterminism: realms.flatMap((realm) => realm.nondeterminism),
      parts: [...parts, settings, { notes }],
    };
  };
  return Session.use(browser, planned, { counting, beforeLoad }, (session) => stale.unlessMisled(measure(session)));
}

/** What a case has turned out to need, so that its later loads do not find that out again. */
const drawing = new WeakMap<PlannedCase, Pick<LoadOptions, 'everyFrame' | 'fullFrames'>>();
const unevenCases = new WeakSet<PlannedCase>();
const timerFailures = new WeakMap<PlannedCase, string>();

/** A load that has missed some pixels is repeated with those frames drawn, and if it misses more, with all drawn. */
async function loadUntilNothingIsMissed(
  browser: BrowserSlot,
  planned: PlannedCase,
  instruments: readonly ActiveInstrument[],
  detail: LoadDetail,
): Promise<Load> {
  const { causes = false, profile = false, everyFrame = false } = detail;
  for (let isFirst = true; ; isFirst = false) {
    const eachStep = unevenCases.has(planned) || detail.msPerRead !== undefined;
    const needs = { eachStep, skipsTimers: timerFailures.has(planned) };
    const options = { causes, profile, everyFrame, ...needs, ...(!everyFrame && drawing.get(planned)) };
    const stale = new StalePixels();
    const loaded = await load(browser, planned, instruments, options, detail, stale).catch((error: unknown) => {
      if (stale.needed.length > 0) return;
      if (!(error instanceof LaterTimerFailed) || detail.msPerRead) throw error;
      timerFailures.set(planned, error.message.split('\n')[0] ?? '');
    });
    if (stale.needed.length === 0) return loaded ?? loadUntilNothingIsMissed(browser, planned, instruments, detail);
    const fullFrames = [...(options.fullFrames ?? []), ...stale.needed];
    drawing.set(planned, { everyFrame: !isFirst || fullFrames.some(([first]) => first === 0), fullFrames });
  }
}

const workLogsOf = (loads: Load[]) => loads.flatMap(({ parts }) => parts.flatMap(({ work }) => work ?? []));

function joinLoads(loads: [Load, ...Load[]], { causes = false, profile = false }: Detail): Counts {
  const parts = loads.flatMap((each) => each.parts);
  const measurement: Measurement = { ...loads[0].surface, metrics: {}, calls: { startup: {}, frame: {} } };
  for (const part of parts) {
    const { causes, tables, advice, advise, engine, otherPhases, since, earlier, notes, work, ...counted } = part;
    const { metrics, series, uncharged, ...rest } = counted;
    for (const [metric, count] of Object.entries(metrics ?? {})) {
      if (typeof count === 'number') measurement.metrics[metric] = count;
      else if (count) measurement.lost = { ...measurement.lost, [metric]: count.cause };
    }
    Object.assign(measurement, rest, series && { series: { ...measurement.series, ...series } });
  }
  measurement.work = joinWork(workLogsOf(loads), loads[0].steadyFrames);
  const evidence = { metrics: measurement.metrics, causes: Object.assign({}, ...parts.map((part) => part.causes)) };
  return {
    measurement,
    loads: 1,
    ...loads[0].outlook,
    since: Object.assign({ [PROBE]: loads[0].edition }, ...parts.map((part) => part.since)),
    earlier: Object.assign({}, ...parts.map((part) => part.earlier)),
    uncharged: Object.assign({}, ...parts.map((part) => part.uncharged)),
    ...(causes && { causes: evidence.causes }),
    ...(profile && { profile: Object.assign({}, ...parts.map((part) => part.tables)) }),
    otherPhases: Object.assign({}, ...parts.map((part) => part.otherPhases)),
    advice: parts.flatMap(({ advice = [], advise }) => [...advice, ...(advise?.(evidence) ?? [])]),
    engine: parts.find((part) => part.engine)?.engine,
    notes: [...new Set(parts.flatMap(({ notes = [] }) => notes))],
    nondeterminism: [...new Set(loads.flatMap((each) => each.nondeterminism))],
  };
}

/** Takes one load, and one more for each instrument that needs its own. */
async function countAsPlanned(
  browser: BrowserSlot,
  planned: PlannedCase,
  instruments: readonly ActiveInstrument[],
  { looksAhead, ...detail }: Detail = {},
): Promise<Counts> {
  const loadWith = (group: ActiveInstrument[], looks?: boolean, msPerRead?: number) =>
    repeatUnderPolicy(planned, () =>
      loadUntilNothingIsMissed(browser, planned, group, { ...detail, looksAhead: looks, msPerRead }),
    );
  const shared = instruments.filter((each) => each.load === 'shared');
  const first = await loadWith(shared, looksAhead);
  const loads: [Load, ...Load[]] = [first];
  const uneven = shared.filter((_, index) => first.parts[index]?.needsEachStep);
  if (uneven.length > 0) {
    unevenCases.add(planned);
    first.parts = first.parts.filter(({ needsEachStep }) => !needsEachStep);
    loads.push(await loadWith(uneven));
  }
  for (const each of instruments) if (each.load === 'own') loads.push(await loadWith([each]));
  first.outlook ??= (await loadWith([], looksAhead)).outlook;
  if (planned.action && looksAhead && isUntuned(planned)) {
    // What an action brings about is no loading screen, so the page is also watched by itself.
    const idle = loadUntilNothingIsMissed(browser, { ...planned, action: undefined }, [], {
      looksAhead,
      watch: detail.watch,
    });
    const { sceneWarmup, hasLookedAhead } = (await idle.catch(() => first)).outlook ?? {};
    first.outlook = { sceneWarmup, hasLookedAhead };
  }
  const [unsettled, failure] = [first.outlook?.unsettled, timerFailures.get(planned)];
  if (unsettled) first.parts.push({ notes: [describeUnsettled(unsettled, planned.settings)] });
  if (failure)
    first.parts.push({
      notes: [`Its timers after the measured frames are not counted, since it fails in one. ${failure}`],
    });
  const counts = joinLoads(loads, detail);
  // A test's page cannot be played again.
  const pace = browser.loan ? undefined : findPace(first.clockReads, workLogsOf(loads));
  // What the page does under that clock cannot fail it.
  const running = pace && (await loadWith(shared, undefined, pace).catch(() => undefined));
  return running && wasSliced(first.clockReads, running.clockReads)
    ? withHitchesOf(joinLoads([running], detail), counts)
    : counts;
}

/** Counts a case once with every instrument. It starts again if the page turns out to draw only in 2D, or no longer does. */
export async function countOnce(...[browser, planned, ...rest]: Parameters<typeof countAsPlanned>): Promise<Counts> {
  const count = (is2d: boolean | undefined) => countAsPlanned(browser, { ...planned, is2d }, ...rest);
  const counts = await countAsPlanned(browser, planned, ...rest).catch((error: unknown) =>
    error instanceof DrawsOnlyIn2d && planned.is2d === undefined ? count(true) : Promise.reject(error),
  );
  return planned.is2d && counts.measurement.api !== '2d' ? count(undefined) : counts;
}
