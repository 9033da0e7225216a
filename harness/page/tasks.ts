// A bundle of its own, loaded only where a scenario's hot paths are timed.
import { Bench } from 'tinybench';
import type { Driver } from './driver.js';

/** One sample calls a task until it has taken about this long, since a single call can be quicker than the clock. */
const SAMPLE_MS = 0.25;

/** One hot path, which may be timed in several turns. */
class TaskTimer {
  /** Kept, so that the optimiser cannot drop the work that made it. */
  lastResult: unknown;
  #isAsync: boolean | undefined;
  #calls = 1;

  constructor(
    readonly driver: Driver,
    readonly task: () => unknown,
  ) {}

  /** The median milliseconds of one call. */
  async time(milliseconds: number, leastSamples: number): Promise<number> {
    if (this.#isAsync === undefined) {
      const first = this.task();
      this.#isAsync = first instanceof Promise;
      await first;
    }
    // A task gets quicker as it is optimised, so any turn may find that its samples have become too short.
    for (;;) {
      const sampleMs = await this.#sample(milliseconds, leastSamples);
      if (sampleMs >= SAMPLE_MS / 2) return sampleMs / this.#calls;
      this.#calls *= Math.ceil(Math.min(100, SAMPLE_MS / sampleMs));
    }
  }

  async #sample(time: number, iterations: number): Promise<number> {
    const [{ realm, now }, task, calls] = [this.driver, this.task, this.#calls];
    const repeat = () => {
      for (let call = 0; call < calls; call++) this.lastResult = task();
    };
    const repeatAsync = async () => {
      for (let call = 0; call < calls; call++) this.lastResult = await task();
    };
    const bench = new Bench({ now, throws: true, time, iterations, warmup: false });
    const [timed] = await bench.add('task', this.#isAsync ? repeatAsync : repeat, { async: this.#isAsync }).run();
    await realm.finish();
    if (timed?.result.state !== 'completed') throw new Error('tinybench did not complete the task');
    return timed.result.latency.p50;
  }
}

function install(driver: Driver): void {
  const tasks = Object.entries(driver.scenario.tasks).map(
    ([name, task]) => [name, new TaskTimer(driver, task)] as const,
  );
  const timers = new Map(tasks);
  Object.assign(driver, {
    timeTask: (name: string, milliseconds: number, leastSamples: number) =>
      timers.get(name)?.time(milliseconds, leastSamples),
  });
}

if (globalThis.__framegate) install(globalThis.__framegate);
