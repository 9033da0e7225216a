import type { ActiveInstrument } from '../browser/instrument.js';
import type { BrowserPool, BrowserSlot } from '../browser/pool.js';
import { withCosts } from '../costs/costs.js';
import type { Device } from '../costs/device.js';
import { metricInfo, negligibleDifference, SPECS } from '../instruments/metrics.js';
import { unstableMetrics } from '../judge/counts.js';
import { type Counts, mergeCounts, usesChance } from '../model/counts.js';
import { messageOf } from '../model/errors.js';
import type { PlannedCase } from '../model/planned-case.js';
import type { Api, Frames } from '../model/result.js';
import type { Recalled, Reuse } from '../reuse/reuse.js';
import { countOnce, type Detail } from './count-pass.js';
import { recallCount, repeats } from './reused-count.js';

/** How many loads it takes to see the range of a count that does not repeat. */
const UNSTABLE_LOADS = 5;

const negligibleBetweenLoads = (metric: string, value: number) =>
  metricInfo(metric)?.gate?.takesLeast ? Infinity : negligibleDifference(metric, value);

/** What counting takes. */
export interface Equipment {
  pool: BrowserPool;
  instruments: readonly ActiveInstrument[];
  /** What a count's costs are estimated for. */
  device: Device;
  /** Without it, every count is a load. */
  reuse?: Reuse;
}

export interface Request extends Detail {
  /** The ids of the instruments to run, where a later load does not need them all. */
  only?: readonly string[];
}

/** Adds the frames that were asked for, and the instruments that were off. */
export function describeCounts(counts: Counts, { settings }: PlannedCase, on: Equipment['instruments']): Counts {
  const { warmup, measure } = settings;
  const off = SPECS.map(({ id }) => id).filter((id) => !on.some((each) => each.id === id));
  const measurement = { ...counts.measurement, frames: { warmup, measure }, ...(off.length > 0 && { off }) };
  return { ...counts, measurement };
}

/** Counts one case, once or several times. A load that fails makes the case an error for good. */
export class CaseCounter {
  /** With the frames that it is measured over. */
  planned: PlannedCase;
  counts: Counts | undefined;
  error: string | undefined;
  /** Whether it has counts that took no load. */
  isReused = false;
  readonly #equipment: Equipment;
  /** The first count over each set of frames, and any look ahead. */
  readonly #recalled: Recalled<Counts>[] = [];
  #hasLoaded = false;
  /** A load for causes that began before it was asked for. */
  #ahead: { counts: Promise<Counts>; control: AbortController } | undefined;

  constructor(equipment: Equipment, planned: PlannedCase) {
    this.#equipment = equipment;
    this.planned = planned;
  }

  /** Forgets what was counted over other frames. */
  useFrames(frames: Partial<Frames>): void {
    const { settings } = this.planned;
    const { warmup = settings.warmup, measure = settings.measure } = frames;
    if (warmup === settings.warmup && measure === settings.measure) return;
    this.planned = { ...this.planned, settings: { ...settings, warmup, measure } };
    this.counts = undefined;
    this.#dropAhead();
  }

  /** Spares the wait for WebGL or WebGPU where the page draws only in 2D, and waits in full where it does not. */
  expectApi(api: Api): void {
    if ((api === '2d') === this.planned.is2d) return;
    this.planned = { ...this.planned, is2d: api === '2d' };
    this.#dropAhead();
  }

  /** Begins the load that `confirm` will need, so that it runs beside the first. Other frames would make it useless. */
  confirmAhead(): void {
    const { planned } = this;
    const { pool, instruments } = this.#equipment;
    const control = new AbortController();
    const count = (browser: BrowserSlot) => countOnce(browser, planned, instruments, { causes: true });
    this.#ahead = { counts: pool.counting(count, control.signal), control };
    this.#ahead.counts.catch(() => {});
  }

  #dropAhead(): void {
    this.#ahead?.control.abort();
    this.#ahead = undefined;
  }

  async load({ only, ...detail }: Request = {}): Promise<void> {
    if (this.error !== undefined) return;
    const { pool, instruments, reuse, device } = this.#equipment;
    const chosen = instruments.filter(({ id }) => !this.counts || !only || only.includes(id));
    try {
      const { planned } = this;
      const count = (watch?: Detail['watch']) => {
        this.#hasLoaded = true;
        if (detail.causes && !only && this.counts && this.#ahead) return this.#ahead.counts;
        return pool.counting((browser) => countOnce(browser, planned, chosen, { ...detail, watch }));
      };
      // A load that confirms another is always a new one.
      const isConfirming = this.counts !== undefined && chosen.length > 0;
      const recalled = isConfirming ? undefined : await recallCount(reuse, planned, chosen, detail, count);
      if (recalled) this.#recalled.push(recalled);
      const next = recalled?.value ?? (await count());
      this.isReused = !this.#hasLoaded;
      const merged = this.counts
        ? mergeCounts(this.counts, next, negligibleBetweenLoads)
        : describeCounts(next, this.planned, instruments);
      if (planned.is2d || next.measurement.api === '2d') this.expectApi(next.measurement.api);
      this.counts = { ...merged, measurement: withCosts(merged.measurement, { device }) };
    } catch (error) {
      this.fail(messageOf(error));
    }
  }

  /** Stores its first counts for later runs, unless they cannot be trusted to repeat. Call it again after more loads. */
  async remember({ knownUnstable = false } = {}): Promise<void> {
    const isKept = this.counts !== undefined && !knownUnstable && repeats(this.counts);
    await Promise.all(this.#recalled.map((each) => (isKept ? each.keep() : each.forget())));
  }

  fail(error: string): void {
    this.error = error;
    this.isReused = false;
    this.counts = undefined;
    this.#dropAhead();
  }

  /** Measures again, to find the causes, and goes on to five loads if a count may not repeat. */
  async confirm({ knownUnstable, only }: Pick<Request, 'only'> & { knownUnstable?: boolean } = {}): Promise<void> {
    if (!this.counts?.causes) await this.load({ causes: true, only });
    const mayVary = (counts: Counts) =>
      knownUnstable || usesChance(counts) || unstableMetrics(counts.measurement).length > 0;
    const needsMore = (counts: Counts) => counts.loads < (mayVary(counts) ? UNSTABLE_LOADS : 2);
    while (this.counts && needsMore(this.counts)) await this.load({ only });
  }
}
