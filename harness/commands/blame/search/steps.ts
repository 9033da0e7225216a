/** One figure for each metric, as a share of its rise: 0 at the base, and 1 at the head. */
export type Shares = readonly number[];

/** What applying `items` did, on top of all earlier steps. The steps in order lead from the base to the head. */
export interface Step<Item> {
  items: readonly Item[];
  before: Shares;
  after: Shares;
  /** No part of it runs without the rest. */
  isWhole?: boolean;
}

/** The causes that are named make at least this much of each rise, however small each one is. */
const ENOUGH = 0.75;

export const gainOf = ({ before, after }: Pick<Step<unknown>, 'before' | 'after'>, metric: number) =>
  (after[metric] ?? 0) - (before[metric] ?? 0);

export const sizeOf = (step: Step<unknown>) => Math.max(...step.after.map((_, at) => Math.abs(gainOf(step, at))));

const sumOf = (steps: readonly Step<unknown>[], metric: number) =>
  steps.reduce((sum, step) => sum + gainOf(step, metric), 0);

/** The steps that a rise is put down to, in their order. A gain up to its metric's `slack` counts only if it must. */
export function risingSteps<Item>(steps: readonly Step<Item>[], slack: Shares): Step<Item>[] {
  const rising = new Set<Step<Item>>();
  for (const [metric, least] of slack.entries()) {
    const total = sumOf(steps, metric);
    const start = steps[0]?.before[metric] ?? 0;
    let explained = start;
    for (const step of total > least ? steps.toSorted((a, b) => gainOf(b, metric) - gainOf(a, metric)) : []) {
      const gain = gainOf(step, metric);
      if (gain <= least && explained >= ENOUGH * (start + total)) break;
      explained += gain;
      rising.add(step);
    }
  }
  return steps.filter((step) => rising.has(step));
}

/** The steps that lower a metric which rose. One may hide a rise, or undo one. */
export function fallingSteps<Item>(steps: readonly Step<Item>[], slack: Shares): Step<Item>[] {
  return steps.filter((step) => slack.some((least, at) => sumOf(steps, at) > least && gainOf(step, at) < -least));
}

/** The rising steps, but for those that only took over the work which another step gave up. */
export function guiltySteps<Item>(steps: readonly Step<Item>[], slack: Shares): Step<Item>[] {
  let guilty = risingSteps(steps, slack);
  for (const fall of fallingSteps(steps, slack)) {
    const distance = (step: Step<Item>) => Math.abs(steps.indexOf(step) - steps.indexOf(fall));
    const [twin] = guilty
      .filter((step) => slack.every((least, at) => Math.abs(gainOf(step, at) + gainOf(fall, at)) <= least))
      .sort((a, b) => distance(a) - distance(b));
    if (guilty.length > 1) guilty = guilty.filter((step) => step !== twin);
  }
  return guilty;
}
