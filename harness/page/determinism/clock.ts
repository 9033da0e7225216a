import type { RealmState } from '../../model/protocol.js';
import { SLOW_TIMER_MS } from '../../model/timer-log.js';
import { runInOneTask } from '../hooks/browser-tasks.js';

export const FRAME_MS = 1000 / 60;
/** Lets an interval of 1000 / 60 land in every frame despite rounding. */
const EPSILON = 1e-6;
/** A loop that waits for a held clock would never end, so after this many reads each read moves it a little. */
const SPIN_READS = 100_000;
const SPIN_STEP_MS = 0.001;
/** A task that has moved a running clock this far may be a slice of a longer job. */
const SLICE_MS = 1;

/** Node is told of so many timers of each kind. */
const MOST_TOLD = 16;

/** An interval, a timeout, or a chain of timeouts each of which sets the next with the same delay. */
interface Series {
  id: number;
  ticks: number;
  isPeriodic: boolean;
}

interface Timer {
  series: Series;
  due: number;
  delay: number;
  repeats: boolean;
  nesting: number;
  callback: () => void;
}

/** A virtual 60 Hz clock with its timers and animation callbacks. Time stands still between ticks, unless it is set running. */
export class Clock {
  /** How far each read moves it. */
  msPerRead = 0;
  totalReads = 0;
  #now = 0;
  #frameTime = 0;
  /** When the timers of the latest tick end. */
  #tickEnd = 0;
  #reads = 0;
  #lastId = 0;
  #nesting = 0;
  /** The timeout whose task is running, until it has set its successor. */
  #firing: Timer | undefined;
  readonly #timers = new Map<number, Timer>();
  readonly #frameCallbacks = new Map<number, FrameRequestCallback>();

  get scheduled(): boolean {
    return this.#timers.size + this.#frameCallbacks.size > 0;
  }

  get nextTimer(): { delay: number; dueIn: number } | undefined {
    const timer = this.#timers.get(this.#firstDue(Infinity) ?? 0);
    return timer && { delay: timer.delay, dueIn: timer.due - this.#now };
  }

  get lastTimeout(): number | undefined {
    let last: number | undefined;
    for (const { due, repeats } of this.#timers.values()) if (!repeats) last = Math.max(last ?? 0, due - this.#now);
    return last;
  }

  /** A timer that fires in nearly every frame is part of the frame, and not periodic. */
  get timers(): RealmState['timers'] {
    const all = [...this.#timers.values()];
    const slow = all.filter(({ delay }) => delay >= SLOW_TIMER_MS).sort((a, b) => a.due - b.due);
    const periodic = all.filter(({ series, delay }) => series.isPeriodic && delay >= 2 * FRAME_MS - 1);
    const framesUntil = (due: number) => Math.max(1, Math.ceil((due - this.#frameStart - EPSILON) / FRAME_MS));
    return {
      slow: slow.slice(0, MOST_TOLD).map(({ series, due }) => ({ id: series.id, frames: framesUntil(due) })),
      periodic: periodic
        .sort((a, b) => a.series.id - b.series.id)
        .slice(0, MOST_TOLD)
        .map(({ series: { id, ticks }, delay }) => ({ id, ticks, period: delay })),
    };
  }

  get #frameStart(): number {
    return Math.max(this.#frameTime, this.#now);
  }

  get hasRunSlice(): boolean {
    return this.#reads * this.msPerRead >= SLICE_MS;
  }

  now(): number {
    this.totalReads++;
    this.#now += ++this.#reads > SPIN_READS ? Math.max(SPIN_STEP_MS, this.msPerRead) : this.msPerRead;
    return this.#now;
  }

  setTimer(callback: () => void, delay: number, repeats: boolean): number {
    const chain = !repeats && this.#firing?.delay === delay ? this.#firing.series : undefined;
    if (chain) [chain.isPeriodic, this.#firing] = [true, undefined];
    const series = chain ?? { id: this.#lastId + 1, ticks: 0, isPeriodic: repeats };
    this.#timers.set(++this.#lastId, this.#arm({ series, callback, delay, repeats }));
    return this.#lastId;
  }

  clearTimer(id: number): void {
    this.#timers.delete(id);
  }

  requestFrame(callback: FrameRequestCallback): number {
    this.#frameCallbacks.set(++this.#lastId, callback);
    return this.#lastId;
  }

  cancelFrame(id: number): void {
    this.#frameCallbacks.delete(id);
  }

  /** Time in which nothing ran, as when a frame was slow. Each timer that fell due fires once, in the next tick. */
  pass(ms: number): void {
    this.#advanceTo(this.#frameStart + ms);
  }

  /** One frame: the timers that fall due, then the animation callbacks, then `last`. Resolves to their script time. */
  async tick(last?: () => void): Promise<number> {
    const scriptMs = await this.#runTimers(this.#frameStart + FRAME_MS);
    const batch = [...this.#frameCallbacks.keys()].map((id) => () => {
      const callback = this.#frameCallbacks.get(id);
      this.#frameCallbacks.delete(id);
      callback?.(this.#frameTime);
    });
    if (last) batch.push(last);
    return batch.length === 0 ? scriptMs : scriptMs + (await runInOneTask(batch));
  }

  /** So many frames in which only the slow timers that fall due run. Quicker ones stand still, as animation does. */
  skip(frames: number): Promise<number> {
    for (const timer of this.#timers.values()) if (timer.delay < SLOW_TIMER_MS) timer.due += frames * FRAME_MS;
    return this.#runTimers(this.#frameStart + frames * FRAME_MS);
  }

  async #runTimers(end: number): Promise<number> {
    let scriptMs = 0;
    this.#tickEnd = end;
    for (let id = this.#firstDue(end); id !== undefined; id = this.#firstDue(end)) {
      scriptMs += await runInOneTask([this.#fire.bind(this, id)]);
      this.#firing = undefined;
    }
    this.#nesting = 0;
    this.#advanceTo(end);
    this.#frameTime = this.#now;
    return scriptMs;
  }

  #advanceTo(time: number): void {
    this.#now = Math.max(this.#now, time);
    this.#reads = 0;
  }

  /** HTML's clamp on deeply nested timers is also what keeps a chain of zero delays from filling a frame forever. */
  #arm(timer: Pick<Timer, 'series' | 'callback' | 'delay' | 'repeats'>): Timer {
    const delay = this.#nesting > 5 ? Math.max(timer.delay, 4) : timer.delay;
    const earliest = this.hasRunSlice ? this.#tickEnd + 2 * EPSILON : 0;
    return { ...timer, due: Math.max(this.#now + delay, earliest), nesting: this.#nesting + 1 };
  }

  #firstDue(end: number): number | undefined {
    let first: number | undefined;
    let earliest = end + EPSILON;
    for (const [id, { due }] of this.#timers) {
      if (due < earliest) [first, earliest] = [id, due];
    }
    return first;
  }

  #fire(id: number): void {
    const timer = this.#timers.get(id);
    if (!timer) return;
    this.#advanceTo(timer.due);
    this.#nesting = timer.nesting;
    this.#timers.delete(id);
    if (timer.repeats) this.#timers.set(id, this.#arm(timer));
    else this.#firing = timer;
    timer.series.ticks++;
    timer.callback();
  }
}
