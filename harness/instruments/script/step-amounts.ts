// What the steps that ran come to, in every part.

import { noAmounts } from './amounts.js';
import type { Execution } from './executions.js';
import { FREE_STEPS } from './free-steps.js';
import { nativeCallOf } from './native-calls.js';
import { type Amounts, type Surcharge, UNIT_NS } from './parts.js';
import type { Phase } from './phases.js';
import type { Step } from './script-function.js';
import type { Sizes } from './sized-steps.js';

/** Adds so many runs of a step to `total`. */
export type AddStep = (total: Amounts, step: Step, runs: number) => void;

/** By name: the share of the calls that could be a built-in's which the page's own functions do not account for. */
function nativeShares(executions: Execution[]): Map<string | undefined, number> {
  const counts = new Map<string | undefined, { fitting: number; unexplained: number }>();
  const calls = executions.flatMap(({ code, runs }) =>
    code.steps.flatMap(({ call }, index) => (call && runs[index] ? { call, runs: runs[index] } : [])),
  );
  for (const { call, runs } of calls) {
    const count = counts.get(call.name) ?? { fitting: 0, unexplained: 0 };
    counts.set(call.name, count);
    count.unexplained += runs;
    if (nativeCallOf(call)) count.fitting += runs;
  }
  for (const { code, calls } of executions) {
    const count = counts.get(code.name?.text);
    if (count) count.unexplained -= calls;
  }
  const shareOf = (fitting: number, unexplained: number) => Math.min(Math.max(unexplained / (fitting || 1), 0), 1);
  return new Map([...counts].map(([name, { fitting, unexplained }]) => [name, shareOf(fitting, unexplained)]));
}

type Ran = Pick<Phase, 'executions' | 'frames'>;

export function stepAdder({ executions, frames = 0 }: Ran, sizes: Sizes): AddStep {
  const shares = nativeShares(executions);
  const add = (total: Amounts, [on, nanoseconds]: Surcharge, runs: number) => {
    total[on] += (nanoseconds * runs) / UNIT_NS[on];
  };
  return (total, step, runs) => {
    const { ops, allocations, call, surcharge } = step;
    total.ops += ops * runs;
    total.plainOps += ops * runs;
    total.distinctOps += ops * Math.min(runs, frames);
    total.objects += allocations * runs;
    total.allocations += allocations * runs;
    const native = call && nativeCallOf(call);
    if (native) add(total, native, runs * (shares.get(call.name) ?? 0));
    if (!surcharge) return;
    const sized = sizes.get(step);
    add(total, sized?.surcharge ?? surcharge, runs);
    const beyond = Math.max((sized?.size ?? 0) - FREE_STEPS, 0) * runs;
    total.ops += beyond;
    total.laterOps += beyond;
  };
}

export function totalOf(ran: Ran, sizes: Sizes): Amounts {
  const [total, add] = [noAmounts(), stepAdder(ran, sizes)];
  for (const { code, runs } of ran.executions) {
    code.steps.forEach((step, index) => void (runs[index] && add(total, step, runs[index])));
  }
  return total;
}
