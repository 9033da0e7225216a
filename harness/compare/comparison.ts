import type { Sides } from '../measure/pair.js';
import { plural } from '../model/format.js';
import type { Bench, Outcome } from '../run/conduct.js';
import type { Plan } from '../targets/plan.js';
import { selectCases } from '../targets/selection.js';
import { countSides } from './counting.js';
import { findMappedChange } from './mapped-folders.js';
import { Matchmaker, type Opener } from './matches.js';
import { type CompareOptions, samplingLimits } from './options.js';
import { proveSides } from './proof.js';
import type { Side } from './sides.js';
import { timeSides } from './timing.js';

export interface Comparison {
  sides: Sides<Side>;
  /** The head's. It is closed afterwards. */
  plan: Plan;
  openBase: Opener;
}

/** Measures and judges the head's cases beside the base's. */
export async function compareSides(bench: Bench, comparison: Comparison, options: CompareOptions): Promise<Outcome> {
  const { sides, plan, openBase } = comparison;
  const { accept = [], shard, explain } = options;
  const isAccepted = (id: string) => accept.some((text) => id.includes(text));
  const matchmaker = new Matchmaker(bench.lab, plan);
  try {
    const brokenIds = plan.broken.map(({ id }) => id);
    const matches = await matchmaker.match(selectCases(plan.cases, options, brokenIds), openBase);
    bench.progress(`comparing ${plural(matches.length, 'case')}: ${sides.head.label} against ${sides.base.label}`);
    const entries = await countSides(bench, matches, sides, { explain, isAccepted });
    const { unloaded: faults } = proveSides(entries, sides, shard ? [...plan.targets.keys()] : []);

    const unbuilt = entries.find(({ absence, judged }) => absence?.kind === 'unbuilt' && !isAccepted(judged.id));
    if (unbuilt && !entries.some(({ judged }) => judged.base)) {
      faults.push(
        `Nothing was compared, since no case builds on both sides. ${unbuilt.absence?.reason}\nChoose another base or, if this change is what mends it, name the case with --accept.`,
      );
    }
    const mapped = await findMappedChange(bench.project, sides);
    if (mapped && !entries.every(({ judged }) => isAccepted(judged.id))) faults.push(mapped);
    if (!options.countsOnly && faults.length === 0) {
      await timeSides(bench, entries, sides, { ...samplingLimits(options), isAccepted });
    }
    const idle = accept.filter((text) => !plan.cases.some(({ id }) => id.includes(text)));
    const notes = [
      ...new Set([...sides.base.notes, ...sides.head.notes]),
      ...idle.map((text) => `--accept ${JSON.stringify(text)} matches no case.`),
    ];
    return {
      // Every shard sees a broken target, and one reports it.
      cases: [...(shard && shard.index > 1 ? [] : plan.broken), ...entries.map(({ judged }) => judged)],
      ...(shard && { shard: { ...shard, orphans: [] } }),
      ...(notes.length > 0 && { notes }),
      ...(faults.length > 0 && { error: faults.join('\n') }),
    };
  } finally {
    matchmaker.close();
  }
}
