import { median, sum } from 'd3-array';
import type { Mark } from '../../browser/instrument.js';
import type { Session } from '../../browser/session.js';
import type { Tab } from '../../browser/tab.js';
import type { Position } from '../../model/position.js';
import type { LoadOptions } from '../../model/protocol.js';
import { laterWork, type TimerLog } from '../../model/timer-log.js';
import type { WorkLog } from '../../model/work.js';
import { isServed } from '../../sources/stack-lines.js';

interface TraceEvent {
  name?: string;
  args?: { beginData?: { stackTrace?: { url: string; lineNumber: number; columnNumber: number }[] } };
}

/** A stack at which script made the browser lay out, and how often it did in a frame. */
export interface ForcedLayout {
  stack: Position[];
  amount: number;
}

const TRACE = {
  includedCategories: ['devtools.timeline', 'disabled-by-default-devtools.timeline.stack'],
  excludedCategories: ['*'],
};

/** The browser lays out now and then by its real clock, so single counts are rounded down to these. */
const GRAIN = { startup: 100, frame: 10 };

const coarse = (layouts: number, grain: number) => Math.max(0, Math.floor(layouts / grain) * grain);

/** `steps` holds the layouts of each measured frame, and then those of each step of the later timers. */
export function burstsOf(startup: number, steps: number[], measured: number, timers?: TimerLog): WorkLog {
  const usual = median(steps.slice(0, measured)) ?? 0;
  const excesses = [
    ...steps.slice(0, measured).map((layouts, step) => ({ step, excess: layouts - usual })),
    ...(timers ? laterWork(timers) : []).map(({ step, control = -1 }) => ({
      step,
      excess: (steps[step] ?? 0) - (steps[control] ?? 0),
    })),
  ];
  const frames = excesses
    .filter(({ excess }) => excess >= GRAIN.frame)
    .map(({ step, excess }) => [step, { layouts: coarse(excess, GRAIN.frame) }]);
  return { startup: { layouts: coarse(startup, GRAIN.startup) }, frames: Object.fromEntries(frames), usual: {} };
}

async function countLayouts(tab: Tab): Promise<number> {
  const { metrics } = await tab.guard(tab.client.send('Performance.getMetrics'));
  const found = metrics.find(({ name }) => name === 'LayoutCount');
  if (!found) throw new Error('The browser does not report LayoutCount');
  return found.value;
}

/** The layouts of a trace that have a script of the page on their stack. */
async function endTrace(tab: Tab, frames: number): Promise<ForcedLayout[]> {
  const found = new Map<string, ForcedLayout>();
  tab.client.on('Tracing.dataCollected', ({ value }) => {
    for (const { name, args } of value as TraceEvent[]) {
      const trace = name === 'Layout' ? (args?.beginData?.stackTrace ?? []) : [];
      const stack = trace.map((each): Position => [each.url, each.lineNumber, each.columnNumber]).filter(isServed);
      const amount = (found.get(String(stack))?.amount ?? 0) + 1 / frames;
      if (stack.length > 0) found.set(String(stack), { stack, amount });
    }
  });
  const completed = new Promise((resolve) => tab.client.once('Tracing.tracingComplete', resolve));
  await tab.guard(Promise.all([completed, tab.client.send('Tracing.end')]));
  return [...found.values()];
}

/** Counts the layouts of a page and its same-origin frames and, for causes, traces those that script forces. */
export async function recordLayouts(session: Session, { causes }: LoadOptions) {
  const { tab, planned } = session;
  await tab.client.send('Performance.enable');
  const counts = { firstFrame: 0, warm: 0, end: 0 };
  let frames = 0;
  let tracedFrom: number | undefined;
  let forced: ForcedLayout[] | undefined;
  const steps: number[] = [];
  let latest = { layouts: 0, version: 0, step: 0 };
  const version = () => sum(session.status.realms, ({ documentVersion }) => documentVersion);
  const recount = async () => {
    latest = { layouts: await countLayouts(tab), version: version(), step: steps.length };
    return latest.layouts;
  };
  /** Asking takes time, so it waits for a change. An animation may have laid out once in each step until then. */
  const afterStep = async () => {
    const before = latest;
    const unasked = steps.length - before.step;
    const step = steps.push(0) - 1;
    if (version() !== before.version) steps[step] = Math.max(0, (await recount()) - before.layouts - unasked);
  };
  return {
    async mark(at: Mark) {
      if (at === 'disposed' || (at === 'firstFrame' && !causes)) return;
      if (at === 'frame') {
        frames++;
        await afterStep();
      } else counts[at] = await recount();
      if (at === 'end' && tracedFrom !== undefined) forced = await endTrace(tab, frames - tracedFrom);
      // Tracing is dear, so it waits for an action, or for a layout after the first frame.
      const mayStart = causes && tracedFrom === undefined && (at === 'warm' || at === 'frame');
      if (mayStart && (planned.action || (await countLayouts(tab)) > counts.firstFrame)) {
        tracedFrom = frames;
        // A browser has one trace, and a reading that fails does not reach its end.
        tab.onClose(() => forced ?? tab.client.send('Tracing.end').catch(() => {}));
        await tab.guard(tab.client.send('Tracing.start', { traceConfig: TRACE, transferMode: 'ReportEvents' }));
      }
    },
    beforeTimers: recount,
    afterStep,
    bursts: (timers?: TimerLog) => burstsOf(counts.warm, steps, frames, timers),
    read: () => ({ layouts: (counts.end - counts.warm) / frames, forced: forced ?? [] }),
  };
}
