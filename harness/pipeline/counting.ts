import type { Tolerances } from '../config/config.js';
import { erroredCase, type Judging, withNotes } from '../judge/case.js';
import { findUngated } from '../judge/counts.js';
import { findAnchors } from '../judge/expectations.js';
import { type Counts, usesChance } from '../model/counts.js';
import { messageOf } from '../model/errors.js';
import type { Case, Finding } from '../model/result.js';
import { type CaseCounter, largestFirst } from './case-counter.js';
import type { RunContext } from './run-context.js';

/** A case to count and, in a comparison, the same case in the base. */
export interface Counted {
  head: CaseCounter;
  base?: CaseCounter;
}

/** Where `run` and `compare` differ. `Stored` is what they read from baselines for a case. */
export interface CountingRules<Item, Stored> {
  tolerances: Tolerances;
  explain?: boolean;
  isComparison?: boolean;
  /** Cases that are being recorded are confirmed whatever their verdict. */
  confirmsAll?: boolean;
  /** Called once for each measured case, with how it was judged without this. A rejection makes the case an error. */
  readStored(item: Item, judged: Case): Promise<Stored | undefined>;
  judge(item: Item, counts: Counts, stored: Stored | undefined, judging: Judging): Case;
  isKnownUnstable?(stored: Stored): boolean;
  /** The note for gated counts that the base lacks. */
  describeUngated?(metrics: string): string;
}

const isDoubtful = ({ verdict, findings }: Case) =>
  verdict === 'fail' || findings.some(({ accepted, kind }) => accepted && kind === 'count');

/** On a page that uses chance, a count fails, or is called much lower, only when this many loads have all said so. */
const CHANCE_LOADS = 10;
const NOTABLE_FALL = 0.95;

function mayBeChance({ counts }: CaseCounter, { findings }: Case): boolean {
  const hasMoved = ({ kind, fails, base = 0, head = 0 }: Finding) =>
    kind === 'count' && (fails || head < base * NOTABLE_FALL);
  return counts !== undefined && usesChance(counts) && counts.loads < CHANCE_LOADS && findings.some(hasMoved);
}

/** The cases that have ungated counts get one note between them, so that reports tell it once. */
function noteUngated(cases: Case[], describe: CountingRules<never, never>['describeUngated']): Case[] {
  const lacking = cases.map(({ head, base }) => (head && base ? findUngated(head, base) : []));
  const note = describe?.([...new Set(lacking.flat())].join(', '));
  return cases.map((judged, index) => (note && lacking[index]?.length ? withNotes(judged, note) : judged));
}

/** Counts the cases, judges them, and counts again those that would fail: nothing fails on one load alone. */
export async function countJudgeConfirm<Item extends Counted, Stored>(
  { instruments, progress }: RunContext,
  items: readonly Item[],
  rules: CountingRules<Item, Stored>,
): Promise<(Item & { stored: Stored | undefined; judged: Case })[]> {
  const { tolerances, explain = false } = rules;
  const stored = new Map<Item, Stored | undefined>();

  const forEachSide = async (
    doing: string,
    chosen: readonly Item[],
    work: (counter: CaseCounter, item: Item) => Promise<void>,
  ) => {
    const owners = new Map(
      chosen.flatMap((item) => [item.base ?? [], item.head].flat().map((side) => [side, item] as const)),
    );
    let done = 0;
    const count = async (counter: CaseCounter) => {
      const item = owners.get(counter) as Item;
      await work(counter, item);
      const side = !rules.isComparison ? '' : counter === item.head ? 'head ' : 'base ';
      progress(
        `${doing} ${++done}/${owners.size}  ${side}${counter.planned.id}${counter.error === undefined ? '' : ': error'}`,
      );
    };
    await Promise.all(largestFirst([...owners.keys()]).map(count));
  };
  const judgeAll = (): Case[] => {
    const measured = items.flatMap(({ head: { planned, counts } }) =>
      counts ? { ...planned, measurement: counts.measurement } : [],
    );
    const judging = { tolerances, anchors: findAnchors(measured), instruments, explain };
    return items.map((item) => {
      const { planned, counts, error = '' } = item.head;
      if (counts) return rules.judge(item, counts, stored.get(item), judging);
      return { ...erroredCase(planned, error), ...(item.base?.counts && { base: item.base.counts.measurement }) };
    });
  };

  await forEachSide('counted', items, (counter) =>
    counter.load({ causes: explain, profile: explain, settling: { always: rules.confirmsAll } }),
  );
  for (const [index, judged] of judgeAll().entries()) {
    const item = items[index] as Item;
    if (!item.head.counts) continue;
    await rules.readStored(item, judged).then(
      (found) => stored.set(item, found),
      (error) => item.head.fail(messageOf(error)),
    );
  }

  const first = judgeAll();
  const needsConfirming = (judged: Case) => judged.verdict !== 'error' && (rules.confirmsAll || isDoubtful(judged));
  const doubtful = items.filter((_, index) => needsConfirming(first[index] as Case));
  await forEachSide('counted again', doubtful, (counter, item) => {
    const known = stored.get(item);
    return counter.confirm({ knownUnstable: known !== undefined && rules.isKnownUnstable?.(known) });
  });

  let cases = doubtful.length > 0 ? judgeAll() : first;
  for (;;) {
    const open = items.filter(({ head }, index) => mayBeChance(head, cases[index] as Case));
    if (open.length === 0) break;
    await forEachSide('counted again', open, (counter) => counter.load());
    cases = judgeAll();
  }

  return noteUngated(cases, rules.describeUngated).map((judged, index) => {
    const item = items[index] as Item;
    return { ...item, stored: stored.get(item), judged };
  });
}
