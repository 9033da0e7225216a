import { COUNTER_NAMES, type Counter } from '../model/metrics.js';

/** Each counter's place in `Tally.counters`. */
export const SLOT = Object.fromEntries(COUNTER_NAMES.map((name, slot) => [name, slot])) as Record<Counter, number>;

export interface MethodCount {
  readonly name: string;
  calls: number;
}

/** Running totals for one realm (a window or a worker) since it started. Its size does not grow with frames. */
export class Tally {
  readonly counters = new Float64Array(COUNTER_NAMES.length);
  readonly methods = new Map<string, MethodCount>();
  /**
   * Set in the attribution pass only. A spy calls it once per counted call, after all of its counting.
   * `subject` is the GPU object that the call created, resized or deleted.
   */
  observer: ((method: string, subject?: object) => void) | undefined;
  /** While true, spies pass calls straight through, so the caller must leave GL state as it found it. */
  paused = false;

  add(slot: number, amount: number): void {
    (this.counters[slot] as number) += amount;
  }

  /** The record for a bare method name, shared by all the interfaces that have such a method. */
  method(name: string): MethodCount {
    const record = this.methods.get(name) ?? { name, calls: 0 };
    this.methods.set(name, record);
    return record;
  }

  /** Runs the harness's own calls, which are never counted. */
  unobserved<Result>(work: () => Result): Result {
    const wasPaused = this.paused;
    this.paused = true;
    try {
      return work();
    } finally {
      this.paused = wasPaused;
    }
  }
}
