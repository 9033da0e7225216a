import { adapterFolder } from '../browser/adapter.js';
import { erroredCase } from '../judge/case.js';
import { type Intent, judgeSides } from '../judge/side-by-side.js';
import { type CaseCounter, largestFirst } from '../measure/counter.js';
import { SIDES, type Sides } from '../measure/pair.js';
import { messageOf } from '../model/errors.js';
import type { Case } from '../model/result.js';
import { type Bench, withProgress } from '../run/conduct.js';
import { anchorsOf, outcomeOf } from '../run/counting.js';
import { Baselines } from '../store/baselines.js';
import { absenceOf, type Match } from './matches.js';
import type { Side } from './sides.js';

export interface Rules {
  explain?: boolean;
  /** Whether `--accept` names the case with this id. */
  isAccepted(id: string): boolean;
}

/** A case on its way through `compare`. */
export type Entry = Match & { judged: Case };

export function withNotes(judged: Case, ...notes: string[]): Case {
  return notes.length > 0 ? { ...judged, notes: [...(judged.notes ?? []), ...notes] } : judged;
}

async function readBaselines({ head }: Match, stores: Sides<Baselines>): Promise<Intent['baselines']> {
  const adapter = head.counts?.measurement.adapter;
  if (adapter === undefined) return {};
  const find = async (store: Baselines) => (await store.find(adapterFolder(adapter), head.planned))?.measurement;
  // The change may be the one that mends a damaged baseline.
  return { head: await find(stores.head), base: await find(stores.base).catch(() => undefined) };
}

/** Counts both sides of each match and judges them. Nothing fails on one load alone. */
export async function countSides(bench: Bench, matches: Match[], sides: Sides<Side>, rules: Rules): Promise<Entry[]> {
  const bases = new Set(matches.map(({ base }) => base));
  const forEachSide = (doing: string, chosen: Match[], work: (counter: CaseCounter) => Promise<void>) => {
    const counters = largestFirst(chosen.flatMap((match) => SIDES.flatMap((side) => match[side] ?? [])));
    return withProgress(bench, doing, counters, async (counter) => {
      await work(counter);
      return `${bases.has(counter) ? 'base' : 'head'} ${outcomeOf(counter)}`;
    });
  };
  await forEachSide('counted', matches, (counter) => counter.load(rules.explain ? 'trace' : 'count'));

  const stores = { base: new Baselines(sides.base.root), head: new Baselines(sides.head.root) };
  const baselines = new Map<Match, Intent['baselines']>();
  const judgeAll = (): Entry[] => {
    const anchors = anchorsOf(matches.map(({ head }) => head));
    const judging = { tolerances: sides.head.config.tolerances ?? {}, anchors, explain: rules.explain };
    const judge = (match: Match): Case => {
      const { planned, counts, error = '' } = match.head;
      const base = match.base?.counts;
      if (!counts) return { ...erroredCase(planned, error), ...(base && { base: base.measurement }) };
      const intent = { isNamed: rules.isAccepted(planned.id), baselines: baselines.get(match) ?? {} };
      const judged = judgeSides(planned, { base, head: counts }, intent, judging);
      const absence = absenceOf(match, sides.base.label);
      if (!absence) return judged;
      if (absence.kind !== 'fault' || (match.base && intent.isNamed)) {
        return withNotes(judged, `It was measured in the head only. ${absence.reason}`);
      }
      const remedy = match.base ? '\nIf this change is what mends it, name the case with --accept.' : '';
      return { ...judged, verdict: 'error', error: absence.reason + remedy };
    };
    return matches.map((match) => ({ ...match, judged: judge(match) }));
  };

  const first = judgeAll();
  const ending = (verdict: Case['verdict']) => matches.filter((_, index) => first[index]?.judged.verdict === verdict);
  const doubtful = [...ending('fail'), ...ending('error')];
  await forEachSide('counted again', ending('fail'), (counter) => counter.confirm());
  for (const match of doubtful) {
    await readBaselines(match, stores).then(
      (found) => baselines.set(match, found),
      (error) => Object.assign(match.head, { counts: undefined, error: messageOf(error) }),
    );
  }
  return doubtful.length > 0 ? judgeAll() : first;
}
