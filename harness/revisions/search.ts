/** `skip` is for a revision that cannot be built or measured. */
export type Standing = 'good' | 'bad' | 'skip';

/** Positions in the list. Any between the two were skipped, and each of those may be the first bad one. */
export interface Boundary {
  lastGood: number;
  firstBad: number;
}

/** Finds where a list turns bad, given that its first item is good and its last is bad. It asks about each once at most. */
export async function findBoundary(
  length: number,
  judge: (index: number, left: number) => Promise<Standing>,
): Promise<Boundary> {
  let [lastGood, firstBad] = [0, length - 1];
  const skipped: number[] = [];
  for (;;) {
    // Broken revisions come in runs, so it halves the widest stretch between those it knows.
    const known = [
      lastGood,
      ...skipped.filter((each) => each > lastGood && each < firstBad).sort((a, b) => a - b),
      firstBad,
    ];
    const stretches = known.slice(1).map((end, at) => ({ end, width: end - (known[at] ?? end) }));
    const widest = stretches.reduce((best, each) => (each.width > best.width ? each : best));
    if (widest.width < 2) return { lastGood, firstBad };
    const index = widest.end - Math.ceil(widest.width / 2);
    const standing = await judge(index, firstBad - lastGood + 1 - known.length);
    if (standing === 'good') lastGood = index;
    else if (standing === 'bad') firstBad = index;
    else skipped.push(index);
  }
}

/**
 * The last good item, any that were skipped, and the first bad one. Where that step merges a branch which itself turns
 * from good to bad at one item, it is that step instead.
 */
export async function findStep<Item>(
  line: readonly Item[],
  judge: (item: Item, left: number) => Promise<Standing>,
  branchBetween: (before: Item, after: Item) => Promise<Item[]>,
): Promise<Item[]> {
  const { lastGood, firstBad } = await findBoundary(line.length, (index, left) => judge(line[index] as Item, left));
  const step = line.slice(lastGood, firstBad + 1);
  const branch = step.length === 2 ? await branchBetween(...(step as [Item, Item])) : [];
  const is = async (end: 0 | -1, standing: Standing) =>
    (await judge(branch.at(end) as Item, branch.length)) === standing;
  if (branch.length < 2 || !(await is(-1, 'bad')) || !(await is(0, 'good'))) return step;
  const inner = await findStep(branch, judge, branchBetween);
  return inner.length === 2 ? inner : step;
}
