import type { Mark } from '../../browser/instrument.js';
import type { Session } from '../../browser/session.js';
import type { Tab } from '../../browser/tab.js';
import type { LoadOptions } from '../../model/protocol.js';
import { isServed, type Position } from '../../sources/stack-lines.js';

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
export async function recordLayouts({ tab, planned }: Session, { causes }: LoadOptions) {
  await tab.client.send('Performance.enable');
  const counts = { firstFrame: 0, warm: 0, end: 0 };
  let frames = 0;
  let tracedFrom: number | undefined;
  let forced: ForcedLayout[] = [];
  return {
    async mark(at: Mark) {
      if (at === 'disposed' || (at === 'firstFrame' && !causes)) return;
      if (at === 'frame') frames++;
      else counts[at] = await countLayouts(tab);
      if (at === 'end' && tracedFrom !== undefined) forced = await endTrace(tab, frames - tracedFrom);
      // Tracing is dear, so it waits for an action, or for a layout after the first frame.
      const mayStart = causes && tracedFrom === undefined && (at === 'warm' || at === 'frame');
      if (mayStart && (planned.action || (await countLayouts(tab)) > counts.firstFrame)) {
        tracedFrom = frames;
        await tab.guard(tab.client.send('Tracing.start', { traceConfig: TRACE, transferMode: 'ReportEvents' }));
      }
    },
    read: () => ({ layouts: (counts.end - counts.warm) / frames, forced }),
  };
}
