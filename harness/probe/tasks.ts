// A bundle of its own, loaded only where a scenario's hot paths are timed.
import { Bench } from 'tinybench';
import type { Driver } from './driver.js';

/** One sample calls a task until it has taken this long, since a single call can be quicker than the clock. */
const SAMPLE_MS = 0.5;
const MAX_BATCH = 100_000;

async function timeTask({ realm, now }: Driver, task: () => unknown, milliseconds: number): Promise<number> {
  const first = task();
  const isAsync = first instanceof Promise;
  await first;
  const start = now();
  await task();
  const batch = Math.min(MAX_BATCH, Math.ceil(SAMPLE_MS / Math.max(now() - start, 0.005)));
  const repeat = () => {
    for (let call = 0; call < batch; call++) task();
  };
  const repeatAsync = async () => {
    for (let call = 0; call < batch; call++) await task();
  };
  const bench = new Bench({
    now,
    throws: true,
    time: milliseconds,
    iterations: 5,
    warmupTime: milliseconds / 3,
    warmupIterations: 1,
  });
  const [timed] = await bench.add('task', isAsync ? repeatAsync : repeat, { async: isAsync }).run();
  await realm.finish();
  if (timed?.result.state !== 'completed') throw new Error('tinybench did not complete the task');
  return timed.result.latency.p50 / batch;
}

/** The median milliseconds of one call of each of the scene's tasks. */
async function timeTasks(driver: Driver, milliseconds: number): Promise<Record<string, number>> {
  const times: [string, number][] = [];
  for (const [name, task] of Object.entries(driver.stage.tasks))
    times.push([name, await timeTask(driver, task, milliseconds)]);
  return Object.fromEntries(times);
}

Object.assign(globalThis.__framegate ?? {}, {
  timeTasks(this: Driver, milliseconds: number) {
    return timeTasks(this, milliseconds);
  },
});
