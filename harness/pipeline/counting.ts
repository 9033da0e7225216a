import { type Share, splitCost } from '../costs/costs.js';
import type { Device } from '../costs/device.js';
import { instrumentOf } from '../instruments/metrics.js';
import { erroredCase, type Judging, withNotes } from '../judge/case.js';
import { findUngated } from '../judge/counts.js';
import { type Anchors, findAnchors } from '../judge/expectations.js';
import { type CostMetric, isCost } from '../model/cost.js';
import { type Counts, usesChance } from '../model/counts.js';
import { messageOf } from '../model/errors.js';
import type { Case, Finding } from '../model/result.js';
import type { CaseCounter } from './case-counter.js';
import {
  type Counted,
  countAfterLoading,
  followLongerLoading,
  followShorterLoading,
  hasFallenNotably,
  sidesOf,
} from './first-count.js';
import type { RunContext } from './run-context.js';

/** Where `run` and `compare` differ. `Stored` is what they read from baselines for a case. */
export interface CountingRules<Item, Stored> {
  explain?: boolean;
  /** Cases that are being recorded are confirmed whatever their verdict, with every instrument. */
  confirmsAll?: boolean;
  /** Takes the first count in place of `countAfterLoading`, and says whether it did. */
  countAsStored?(item: Item, load: (looksAhead: boolean) => Promise<void>): Promise<boolean>;
  /** Called once for each measured case, with how it was judged without this. A rejection makes the case an error. */
  readStored(item: Item, judged: Case): Promise<Stored | undefined>;
  judge(item: Item, counts: Counts, stored: Stored | undefined, judging: Judging): Case;
  isKnownUnstable?(stored: Stored): boolean;
  /** The note for gated counts that the base lacks. */
  describeUngated?(metrics: string): string;
}

const isRise = ({ kind }: Finding) => kind === 'count' || kind === 'cost';

const isDoubtful = ({ verdict, findings }: Case) =>
  verdict === 'fail' || (verdict !== 'error' && findings.some((finding) => finding.accepted && isRise(finding)));

/** On a page that uses chance, a count fails, or is called much lower, only when this many loads have all said so. */
const CHANCE_LOADS = 10;

function mayBeChance({ counts }: CaseCounter, { findings }: Case): boolean {
  const hasMoved = (finding: Finding) => (isRise(finding) && finding.fails) || hasFallenNotably(finding);
  return counts !== undefined && usesChance(counts) && counts.loads < CHANCE_LOADS && findings.some(hasMoved);
}

/** The instruments that a further load needs: those behind a failure or a count that moved. */
function instrumentsBehind({ findings, head, base }: Case, device: Device, { falls = false } = {}): string[] {
  const behindCost = (cost: CostMetric) => {
    const [now = [], before = []] = [head, base].map((side) => side && splitCost(side, cost, { device }));
    const hasRisen = ({ label, value }: Share) => value > (before.find((each) => each.label === label)?.value ?? 0);
    // An expectation can fail where nothing rose.
    return (now.some(hasRisen) ? now.filter(hasRisen) : now).map(({ metric }) => metric);
  };
  return findings
    .filter(({ kind, fails, base = 0, head = 0 }) => fails || (kind === 'count' && (falls || head > base)))
    .flatMap(({ metric = '' }) => (isCost(metric) ? behindCost(metric) : metric))
    .map((metric) => instrumentOf(metric) || 'picture');
}

/** The cases that have ungated counts get one note between them, so that reports tell it once. */
function noteUngated(cases: Case[], describe: CountingRules<never, never>['describeUngated']): Case[] {
  const lacking = cases.map(({ head, base }) => (head && base ? findUngated(head, base) : []));
  const note = describe?.([...new Set(lacking.flat())].join(', '));
  return cases.map((judged, index) => (note && lacking[index]?.length ? withNotes(judged, note) : judged));
}

/** Larger cases first, as far as their params tell, so that no browser is left with a long one at the end. */
function largestFirst<Item extends Counted>(items: readonly Item[]): Item[] {
  const size = ({ head }: Item) =>
    Math.max(0, ...Object.values(head.planned.params).filter((value) => typeof value === 'number'));
  return items.toSorted((a, b) => size(b) - size(a));
}

/** Counts the cases, judges them, and counts again those that would fail: nothing fails on one load alone. */
export async function countJudgeConfirm<Item extends Counted, Stored>(
  context: Pick<RunContext, 'instruments' | 'device' | 'pool' | 'progress' | 'onDoubt'>,
  items: readonly Item[],
  rules: CountingRules<Item, Stored>,
): Promise<(Item & { stored: Stored | undefined; judged: Case })[]> {
  const { instruments, device, pool, progress, onDoubt } = context;
  const { explain = false, confirmsAll = false } = rules;
  const request = { causes: explain, profile: explain };
  const stored = new Map<Item, Stored | undefined>();
  const confirmed = new Set<Item>();

  /** Without anchors, expectations that span cases are not judged. */
  const judge = (item: Item, anchors: Anchors = new Map()): Case => {
    const { planned, counts, error = '' } = item.head;
    if (counts) return rules.judge(item, counts, stored.get(item), { device, anchors, instruments, explain });
    return { ...erroredCase(planned, error), ...(item.base?.counts && { base: item.base.counts.measurement }) };
  };
  const currentAnchors = () =>
    findAnchors(
      items.flatMap(({ head: { planned, counts } }) => (counts ? { ...planned, measurement: counts.measurement } : [])),
    );

  const isKnownUnstable = (item: Item) => {
    const known = stored.get(item);
    return known !== undefined && rules.isKnownUnstable?.(known);
  };

  const countFirst = async (item: Item) => {
    const { head } = item;
    // Two loads side by side would each send what is not recorded yet.
    if (confirmsAll && !explain && !pool.isRecording && 2 * items.length <= pool.size) head.confirmAhead();
    const isAsStored = await rules.countAsStored?.(item, (looksAhead) => head.load({ ...request, looksAhead }));
    if (!isAsStored) await countAfterLoading(item, request);
    if (!head.counts) return;
    stored.set(item, await rules.readStored(item, judge(item)));
    if (isAsStored) await followLongerLoading(head, judge(item), request);
    await followShorterLoading(head, judge(item), request);
  };
  const confirm = async (item: Item, anchors?: Anchors) => {
    const judged = judge(item, anchors);
    if (!confirmed.has(item) && (isDoubtful(judged) || (confirmsAll && judged.verdict !== 'error'))) {
      confirmed.add(item);
      if (judged.verdict === 'fail') onDoubt?.(judged);
      const only = confirmsAll ? undefined : instrumentsBehind(judged, device);
      await Promise.all(sidesOf(item).map((side) => side.confirm({ knownUnstable: isKnownUnstable(item), only })));
      progress(`counted again  ${judged.id}`);
    }
    for (let now = judge(item, anchors); mayBeChance(item.head, now); now = judge(item, anchors)) {
      const only = instrumentsBehind(now, device, { falls: true });
      await Promise.all(sidesOf(item).map((side) => side.load({ only })));
    }
    await Promise.all(sidesOf(item).map((side) => side.remember({ knownUnstable: isKnownUnstable(item) })));
  };

  // A case goes on to its second load without waiting for the others, unless an expectation ties it to them.
  const isTied = ({ head }: Item) => !confirmsAll && head.planned.checks.some((check) => 'group' in check);
  let done = 0;
  await Promise.all(
    largestFirst(items).map(async (item) => {
      await countFirst(item).catch((error) => item.head.fail(messageOf(error)));
      const { planned, error, isReused } = item.head;
      const remark = error !== undefined ? ': error' : isReused ? ': unchanged' : '';
      progress(`counted ${++done}/${items.length}  ${planned.id}${remark}`);
      if (!isTied(item)) await confirm(item);
    }),
  );
  const first = currentAnchors();
  await Promise.all(largestFirst(items.filter(isTied)).map((item) => confirm(item, first)));

  const anchors = currentAnchors();
  const cases = items.map((item) => judge(item, anchors));
  return noteUngated(cases, rules.describeUngated).map((judged, index) => {
    const item = items[index] as Item;
    return { ...item, stored: stored.get(item), judged: item.head.isReused ? { ...judged, reused: true } : judged };
  });
}
