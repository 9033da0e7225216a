import { compare } from '../../harness/index.js';
import { formatMs, formatRatio } from '../../harness/model/format.js';
import type { SharedOptions } from '../../harness/pipeline/options.js';
import type { Step } from './step.js';

/** A commit is costly when a time of its frames is proven slower, and has grown by this share. */
const COSTLY = 0.2;
const TIMES = ['time.frame', 'time.cpu', 'time.gpu'];

/** Times the checked-out commit against its parent, side by side. */
export async function timeAgainstParent(options: SharedOptions, budget: number): Promise<Step['clock']> {
  const run = await compare({ ...options, base: 'HEAD~1', budget, ci: true });
  return run.cases.flatMap(({ id, base, head, timing }) =>
    TIMES.flatMap((metric) => {
      const [found, before, after] = [timing?.[metric], base?.metrics[metric], head?.metrics[metric]];
      if (!found || before === undefined || after === undefined) return [];
      return { id, metric, before, after, ratio: found.ratio, isSlower: found.verdict === 'slower' };
    }),
  );
}

export const isCostly = ({ clock = [] }: Step) => clock.some(({ isSlower, ratio }) => isSlower && ratio >= 1 + COSTLY);

export function describeClock({ clock = [] }: Step): string[] {
  return clock
    .filter(({ isSlower }) => isSlower)
    .map(
      ({ id, metric, before, after, ratio }) =>
        `${id}: by the clock, ${metric} ${formatMs(before)} → ${formatMs(after)} (${formatRatio(ratio)})`,
    );
}
