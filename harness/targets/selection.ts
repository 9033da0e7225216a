import { FramegateError } from '../model/errors.js';
import type { Check } from '../model/planned-case.js';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

type Selectable = { id: string; checks: Check[] };

/** Cases that an expectation relates, directly or through others, in the order of their first case. */
function relatedSets<Item extends Selectable>(cases: Item[]): Item[][] {
  const setOfGroup = new Map<string, Item[]>();
  const sets: Item[][] = [];
  for (const each of cases) {
    const groups = each.checks.flatMap((check) => ('group' in check ? [check.group] : []));
    const [home = [], ...others] = new Set(
      groups.flatMap((group) => (setOfGroup.has(group) ? [setOfGroup.get(group) as Item[]] : [])),
    );
    if (home.length === 0) sets.push(home);
    const joining = [each, ...others.flatMap((other) => other.splice(0))];
    home.push(...joining);
    for (const check of joining.flatMap(({ checks }) => checks))
      if ('group' in check) setOfGroup.set(check.group, home);
  }
  return sets.filter((set) => set.length > 0);
}

/** Every job computes the same split: largest set first, to the shard with the fewest cases. */
function shardOf<Item extends Selectable>(cases: Item[], { index, count }: Shard): Item[] {
  const sets = relatedSets(cases).sort((a, b) => b.length - a.length);
  const sizes = new Array<number>(Math.min(count, sets.length)).fill(0);
  const own = new Set<Item>();
  for (const set of sets) {
    const smallest = sizes.indexOf(Math.min(...sizes));
    (sizes[smallest] as number) += set.length;
    if (smallest === index - 1) for (const each of set) own.add(each);
  }
  return cases.filter((each) => own.has(each));
}

/** The cases that this run measures. A filter that matches nothing is an error, lest a typo pass the gate. */
export function selectCases<Item extends Selectable>(
  cases: Item[],
  { filter = [], shard }: { filter?: readonly string[]; shard?: Shard },
  otherIds: readonly string[] = [],
): Item[] {
  const ids = [...cases.map(({ id }) => id), ...otherIds];
  const idle = filter.find((text) => !ids.some((id) => id.includes(text)));
  // A target that is broken may hold the cases that were meant, and its error says more.
  if (idle !== undefined && otherIds.length === 0) {
    const names = [...new Set(ids.map((id) => id.split('/')[0]))].slice(0, 20).join(', ');
    throw new FramegateError(
      `--filter ${JSON.stringify(idle)} matches no case. Ids look like "${ids[0]}", and start with: ${names}.`,
    );
  }
  const matching = filter.length === 0 ? cases : cases.filter(({ id }) => filter.some((text) => id.includes(text)));
  return shard ? shardOf(matching, shard) : matching;
}
