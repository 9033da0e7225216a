import { readFileSync } from 'node:fs';
import { vi } from 'vitest';
import { PairLog } from '../../harness/timing/pair-log.js';
import { IS_END_TO_END } from './in-process.js';
import { simulatedMachine } from './simulated-times.js';

/** Source that keeps the script busy. The page's clock is virtual, so only real work makes a frame slower. */
export const busyLoop = (rounds) => `for (let round = 0; round < ${rounds}; round++) globalThis.sum = Math.sin(round);`;

/** A millisecond, and one more for each 10,000 rounds of the busy loop in what the site has served. */
function costOf({ site }) {
  const served = [...(site.served?.values() ?? [])].map(({ body, file }) => Buffer.from(body ?? readFileSync(file)));
  return 1 + Number(/round < ([\de]+);/.exec(served.join())?.[1] ?? 0) / 1e4;
}

/** For the rest of this file, side-by-side times come from a simulated machine. Profiles are still real. */
export function injectTimes() {
  if (IS_END_TO_END) return;
  const machine = simulatedMachine(1);
  vi.spyOn(PairLog.prototype, 'measure').mockImplementation(async function () {
    const [ms, head] = [this.cases.base, this.cases.head].map(costOf);
    const pair = () => machine.pair({ ms, ratio: head / ms, noise: 0.005 });
    return { 'time.cpu': pair(), 'time.frame': pair() };
  });
}
