import { FramegateError } from '../../model/errors.js';
import { plural } from '../../model/format.js';
import type { Case } from '../../model/result.js';
import type { CaseCounter } from '../../pipeline/case-counter.js';
import { repeats } from '../../pipeline/reused-count.js';
import { commandsOf } from '../../revisions/steps.js';
import { IncrementalBuilds } from '../../targets/incremental-builds.js';
import { posixPath, SCENARIO_FILE, type Target } from '../../targets/project.js';
import { openCounterpart } from '../compare/counterparts.js';
import type { Ends } from '../compare/ends.js';
import { inputNames } from '../compare/input-names.js';
import { Provenance } from '../compare/provenance.js';
import type { Side } from '../compare/sides.js';
import { type Accusation, accuse } from './accusation.js';
import { withBorrowedPackages } from './borrowed-packages.js';
import { findChangedFiles } from './changes/changed-files.js';
import { type ChangedFile, editsOf } from './changes/edit.js';
import { findNeeds } from './changes/needs.js';
import { type Culprit, findCulprits, type Inquiry, type Questioned } from './culprits.js';
import { failingMetrics, findRises } from './rises.js';
import { findSuspicions } from './suspicion.js';
import { TrialTree } from './trial-tree.js';
import { type Budget, type TrialOptions, Trials } from './trials.js';

export interface Findings {
  /** Costliest first. */
  accusations: Accusation[];
  /** The metrics that rose, and those of them that no cause was found for. */
  risen: string[];
  unexplained: string[];
  /** Scenario files that differ. Both sides ran the head's, so they cannot be guilty. */
  scenarios: string[];
  hunks: number;
  trials: number;
  isOutOfTime: boolean;
  lastFault?: string;
}

const LEAST_PATIENCE_MS = 30_000;

export const isScenario = ({ headPath = '' }: ChangedFile) => SCENARIO_FILE.test(headPath);

/** A build or a server may make the page from any file. */
export const hasOwnTools = ({ config }: Side) => (config.build ?? config.webServer) !== undefined;

/** The files that a side's page was made from, from the top of its tree. */
export function loadedBy(counter: CaseCounter | undefined, side: Side | undefined): string[] {
  return counter && side
    ? new Provenance(counter.planned.site, side).files.map((file) => posixPath(side.top, file))
    : [];
}

/** The cases in which one of the metrics that `wanted` gives has risen. */
export function subjectsOf({ entries, sides, context }: Ends, wanted: (judged: Case) => string[]): Questioned[] {
  return entries.flatMap((entry) => {
    const { base, head, findings } = entry.judged;
    const { planned, counts } = entry.head;
    const rises = findRises(entry.judged, wanted(entry.judged), planned, context.device);
    if (!base || !head || rises.length === 0) return [];
    const loaded = [...loadedBy(entry.head, sides.head), ...loadedBy(entry.base, sides.base)];
    const suspicionOf = findSuspicions({
      findings,
      causes: counts?.causes,
      loaded,
      isOpaque: hasOwnTools(sides.head),
      head: sides.head,
    });
    const doRepeat = [entry.base ?? entry.head, entry.head].every(({ counts }) => counts && repeats(counts));
    return [{ planned, base, head, rises, repeats: doRepeat, suspicionOf }];
  });
}

/** How a search is made. With `borrowsPackages`, its trees install nothing and have the head's packages. */
export type Method = Budget & Pick<Inquiry, 'isBrief' | 'isHeadExact' | 'isBaseExact'> & { borrowsPackages?: boolean };

function serveTrials(
  { maker, revisions, sides, plan }: Ends,
  files: ChangedFile[],
  builds: IncrementalBuilds,
  { borrowsPackages }: Method,
): TrialOptions['serve'] {
  const open = async () => {
    const label = 'a part of the change';
    const draft = await maker.builder.draft(revisions.head, commandsOf(sides.head.config), label);
    const side = maker.sideOf(draft.prepared, label);
    // A baseline was recorded with the scenario files of its day, so those are searched too.
    if (!sides.base && side.nameOf)
      side.tree = { ...side.tree, sourceOf: undefined, plugins: [inputNames(side.root, side.nameOf)] };
    side.tree.builds = builds;
    return { side, tree: new TrialTree(borrowsPackages ? withBorrowedPackages(draft, sides.head) : draft, files) };
  };
  let opening: ReturnType<typeof open> | undefined;
  return async ({ site }, edits) => {
    opening ??= open();
    const { side, tree } = await opening;
    await tree.apply(edits);
    const opened = await openCounterpart(plan.targets.get(site) as Target, site, side, sides.head);
    if ('site' in opened) return opened.site;
    throw new FramegateError(opened.reason);
  };
}

/** Searches the edits of `files`. Every other file is the head's in each trial. */
export async function searchEdits(
  ends: Ends,
  files: ChangedFile[],
  subjects: readonly Questioned[],
  method: Method,
): Promise<{ culprits: Culprit[]; trials: Trials }> {
  const builds = new IncrementalBuilds();
  const trials = new Trials(ends.context, {
    ...method,
    edits: editsOf(files),
    serve: serveTrials(ends, files, builds, method),
    patienceMs: Math.max(LEAST_PATIENCE_MS, 3 * ends.endsMs),
  });
  const inquiry = { ...method, trials, hunks: files.flatMap(({ hunks }) => hunks), needsOf: findNeeds(files) };
  return { culprits: await findCulprits(inquiry, subjects).finally(() => builds.close()), trials };
}

/** Finds the edits behind the rises between two ends. */
export async function investigate(ends: Ends, metric: string | undefined, budget: number): Promise<Findings> {
  const { context, maker, revisions, sides } = ends;
  const subjects = subjectsOf(ends, (judged) => (metric === undefined ? failingMetrics(judged) : [metric]));
  const [base, head] = [await maker.builder.filesOf(revisions.base), await maker.builder.filesOf(revisions.head)];
  const changed = await findChangedFiles({ base, head });
  const files = changed.filter((file) => !isScenario(file));
  const hunks = files.flatMap((file) => file.hunks);
  const rises = subjects.flatMap((subject) => subject.rises);
  const namesOf = (some: typeof rises) => [...new Set(some.map((rise) => rise.metric))];
  const risen = namesOf(rises);
  const scenarios = changed.filter(isScenario).flatMap(({ headPath }) => headPath ?? []);
  const known = { risen, scenarios, hunks: hunks.length };
  if (rises.length === 0) return { ...known, accusations: [], unexplained: [], trials: 0, isOutOfTime: false };

  context.progress(`searching ${plural(hunks.length, 'hunk')} for the rise in ${risen.join(', ')}`);
  const { culprits, trials } = await searchEdits(ends, files, subjects, { budgetMs: budget * 1000 });
  return {
    ...known,
    accusations: accuse(culprits, hunks, subjects, sides.head),
    unexplained: namesOf(rises.filter((rise) => !culprits.some(({ shares }) => shares.has(rise)))),
    trials: trials.count,
    isOutOfTime: trials.isOver(),
    lastFault: trials.lastFault,
  };
}
