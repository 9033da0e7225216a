import type { Tab } from '../../browser/tab.js';
import type { Position } from '../../sources/stack-lines.js';

interface TraceEvent {
  name?: string;
  args?: { beginData?: { stackTrace?: { url: string; lineNumber: number; columnNumber: number }[] } };
}

/** A stack at which script made the browser lay out, and how often it did in a frame. */
export interface ForcedLayout {
  stack: Position[];
  amount: number;
}

const CATEGORIES = ['devtools.timeline', 'disabled-by-default-devtools.timeline.stack'];

/** Counts the layouts of a page and its same-origin frames, and can trace those that script forces. */
export class Layouts {
  isTracing = false;
  readonly #tab: Tab;

  private constructor(tab: Tab) {
    this.#tab = tab;
  }

  static async watch(tab: Tab): Promise<Layouts> {
    await tab.client.send('Performance.enable');
    return new Layouts(tab);
  }

  async count(): Promise<number> {
    const { metrics } = await this.#tab.guard(this.#tab.client.send('Performance.getMetrics'));
    const found = metrics.find(({ name }) => name === 'LayoutCount');
    if (!found) throw new Error('The browser does not report LayoutCount');
    return found.value;
  }

  async startTracing(): Promise<void> {
    this.isTracing = true;
    const traceConfig = { includedCategories: CATEGORIES, excludedCategories: ['*'] };
    await this.#tab.guard(this.#tab.client.send('Tracing.start', { traceConfig, transferMode: 'ReportEvents' }));
  }

  /** Ends the trace, which covered `frames`. */
  async forced(frames: number): Promise<ForcedLayout[]> {
    const { client } = this.#tab;
    const found = new Map<string, ForcedLayout>();
    client.on('Tracing.dataCollected', ({ value }) => {
      for (const { name, args } of value as TraceEvent[]) {
        const trace = name === 'Layout' ? (args?.beginData?.stackTrace ?? []) : [];
        const stack = trace
          .filter(({ url }) => /^(https?|blob):/.test(url))
          .map((each): Position => [each.url, each.lineNumber, each.columnNumber]);
        if (stack.length === 0) continue;
        found.set(String(stack), { stack, amount: (found.get(String(stack))?.amount ?? 0) + 1 / frames });
      }
    });
    const completed = new Promise((resolve) => client.once('Tracing.tracingComplete', resolve));
    await this.#tab.guard(Promise.all([completed, client.send('Tracing.end')]));
    return [...found.values()];
  }
}
