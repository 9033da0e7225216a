// What `run` and `compare` do after a failure: blame's search, kept to a few trials.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { withNotes } from '../../judge/case.js';
import { place } from '../../judge/leads.js';
import { FramegateError, messageOf } from '../../model/errors.js';
import { isPackagePath } from '../../model/package-paths.js';
import type { Case } from '../../model/result.js';
import { posixPath } from '../../targets/project.js';
import type { Ends } from '../compare/ends.js';
import type { CompareOptions } from '../compare/options.js';
import { HARNESS } from '../compare/provenance.js';
import { type Accusation, accuse, withAccusations } from './accusation.js';
import { findChangedFiles, type Listing } from './changes/changed-files.js';
import { doesWork, isCommentary } from './changes/code-lines.js';
import { type ChangedFile, type Edit, editsOf } from './changes/edit.js';
import { affectsInstall, requiredBy } from './changes/lockfile.js';
import type { Culprit, Questioned } from './culprits.js';
import { hasOwnTools, isScenario, loadedBy, searchEdits, subjectsOf } from './investigation.js';

export interface Tracing {
  /** False in a watch, whose verdict must not wait. */
  hasTrials: boolean;
  /** Whether the run goes on to take times, which leaves more room for trials. */
  isTimed: boolean;
  /** The baseline is not committed, so it may have been recorded with some of the edits. */
  isBaseUnsure?: boolean;
}

/** Counting a failure takes about twice as long as a pass, and the trials may make that three times. */
const TRIALS = { sure: 3, most: 8, leastMs: 5000, shareOfCounting: 0.5, shareIfTimed: 2, withBuildsMs: 90_000 };
/** Beyond this, reading and copying the project would take longer than the trials. */
const LARGEST_PROJECT = { files: 20_000, bytes: 500e6 };
const NEVER_READ = /(^|\/)(baselines\/|\.git(hub\/|ignore$|attributes$))|\.md$/;

/** Each diagnosis is searched for by its first metric, since its others moved with that. */
const leadingMetrics = ({ diagnoses = [] }: Case) => diagnoses.flatMap(({ metrics }) => metrics.slice(0, 1));

export const hasRisen = ({ verdict, base, findings }: Case) =>
  verdict === 'fail' &&
  base !== undefined &&
  findings.some((each) => each.fails && each.kind !== 'picture' && each.base !== undefined);

function isTooLarge({ top, files }: Listing): boolean {
  if (files.length > LARGEST_PROJECT.files) return true;
  return sum(files, (file) => lstatSync(join(top, file)).size) > LARGEST_PROJECT.bytes;
}

/** Whether a copy of the files that git knows gives the page that was measured. A build may read any ignored file. */
function isCopyExact({ sides: { head }, entries }: Ends, { files }: Listing): boolean {
  if (hasOwnTools(head)) return head.top !== head.workingTop;
  const [listed, harness] = [new Set(files), posixPath(head.top, HARNESS)];
  const isCopied = (path: string) => listed.has(path) || isPackagePath(path) || path.startsWith(harness);
  return entries.every((entry) => loadedBy(entry.head, head).every(isCopied));
}

/** The edit that is guilty because no other can be. Raising one package is one edit, in however many files. */
function soleEdit(files: ChangedFile[], { suspicionOf }: Questioned): Edit | undefined {
  const mayMatter = (edit: Edit) =>
    suspicionOf(edit) > 0 || (!isCommentary(edit) && (/\.json$/.test(edit.path) || affectsInstall(edit.path)));
  const live = editsOf(files).filter(mayMatter);
  const packages = new Set(live.map((edit) => edit.package ?? requiredBy(edit)));
  const [first, ...others] = live;
  const isSole = others.length === 0 || (packages.size === 1 && !packages.has(undefined));
  return first && isSole && doesWork(first) ? first : undefined;
}

/** An edit is told if it makes most of a rise, or a good part that would have failed by itself. */
function isGuilty({ shares }: Culprit, { entries }: Ends): boolean {
  const findings = entries.flatMap(({ judged }) => judged.findings);
  return [...shares].some(([{ metric, base, head, slack }, share]) => {
    const threshold = findings.find((each) => each.metric === metric)?.threshold;
    return share >= 0.5 || (share >= 0.2 && share > (threshold === undefined ? slack : threshold / (head - base)));
  });
}

async function findGuilty(ends: Ends, files: ChangedFile[], isHeadExact: boolean, tracing: Tracing) {
  const { sides, entries, endsMs } = ends;
  const subjects = subjectsOf(ends, leadingMetrics);
  const hunks = files.flatMap((file) => file.hunks);
  const known = subjects.flatMap((subject): Culprit[] => {
    const lead = soleEdit(files, subject);
    if (!lead) return [];
    // A baseline may be out of date for reasons that no diff shows, so there the counts must point to the line too.
    const [{ site } = {}] = entries.find(({ judged }) => judged.id === subject.planned.id)?.judged.diagnoses ?? [];
    const isShown = site?.line === lead.line && join(sides.head.root, site.file) === join(sides.head.top, lead.path);
    if (!isShown && !(sides.base && isHeadExact)) return [];
    const shares = new Map(subject.rises.map((rise) => [rise, 1]));
    return [{ lead, edits: [lead], support: [], isNarrowed: true, shares }];
  });
  const open = subjects.filter(({ rises }) => !known.some(({ shares }) => rises.some((rise) => shares.has(rise))));
  // A trial that has to install packages is never cheap.
  const searched = files.filter(({ headPath, basePath }) => !affectsInstall(headPath ?? basePath ?? ''));
  const hasSuspects = open.some(({ suspicionOf }) => editsOf(searched).some((edit) => suspicionOf(edit) > 0));
  if (!tracing.hasTrials || !hasSuspects) return accuse(known, hunks, subjects, sides.head);

  const { culprits, trials } = await searchEdits(ends, searched, open, {
    isBrief: true,
    isHeadExact,
    isBaseExact: sides.base !== undefined && searched.length === files.length,
    borrowsPackages: true,
    sureLoads: TRIALS.sure,
    mostTrials: TRIALS.most,
    loadsMs: Math.max(TRIALS.leastMs, endsMs * (tracing.isTimed ? TRIALS.shareIfTimed : TRIALS.shareOfCounting)),
    budgetMs: TRIALS.withBuildsMs + 4 * endsMs,
  });
  const hasMeasured = open.some((each) => each.rises.some((rise) => trials.hasSeen(each, rise, () => true)));
  if (known.length === 0 && !hasMeasured && trials.lastFault) throw new FramegateError(trials.lastFault);
  // A tree that is far cheaper than the baseline has lost an edit that the baseline had.
  const isMisled =
    tracing.isBaseUnsure &&
    open.some((each) => each.rises.some((rise) => trials.hasSeen(each, rise, (share) => share < -0.25)));
  const found = culprits.filter((culprit) => !isMisled && isGuilty(culprit, ends));
  return accuse([...known, ...found], hunks, subjects, sides.head);
}

/** Cases of one scenario that fail at the same lines fail for the same edit, which is searched for in only one. */
function withLikeCases(accusations: Accusation[], ends: Ends): Accusation[] {
  const subjects = subjectsOf(ends, leadingMetrics);
  const likenessOf = (id: string) => {
    const { scenario, diagnoses = [] } = ends.entries.find(({ judged }) => judged.id === id)?.judged ?? {};
    const [{ site, metrics } = { metrics: [] }, ...others] = diagnoses;
    return site && others.length === 0 ? `${scenario} ${place(site)} ${metrics[0]}` : id;
  };
  const told = new Set(accusations.flatMap(({ effects }) => effects.map(({ id }) => id)));
  return accusations.map((accusation) => {
    const whole = accusation.effects.filter(({ shares }) => shares.every(({ share }) => share > 0.9));
    const like = subjects
      .filter(({ planned: { id } }) => !told.has(id) && whole.some((each) => likenessOf(each.id) === likenessOf(id)))
      .map(({ planned, rises }) => ({ id: planned.id, shares: rises.map((rise) => ({ ...rise, share: 1 })) }));
    return { ...accusation, effects: [...accusation.effects, ...like] };
  });
}

/** Puts the edited line first in the diagnoses of the entries, wherever it can be known for sure. */
export async function traceEdits(ends: Ends, tracing: Tracing): Promise<void> {
  const { maker, revisions, sides, entries } = ends;
  const head = await maker.builder.filesOf(revisions.head);
  if (isTooLarge(head)) return;
  const isRead = (path: string) => !NEVER_READ.test(path);
  const read = ({ top, files }: Listing) => ({ top, files: files.filter(isRead) });
  const changed = await findChangedFiles({ base: read(await maker.builder.filesOf(revisions.base)), head: read(head) });
  // Both sides of a comparison ran the head's scenario files.
  const files = changed.filter((file) => !(sides.base && isScenario(file)));
  const guilty = await findGuilty(ends, files, isCopyExact(ends, head), tracing);
  const accusations = withLikeCases(
    guilty.filter(({ isNarrowed }) => isNarrowed),
    ends,
  );
  for (const entry of entries) entry.judged = withAccusations(entry.judged, accusations, { speaksForOthers: true });
}

/** The verdict does not rest on the search, so a fault in it is only a note. */
export function noteUntraced(entries: Ends['entries'], error: unknown): void {
  const note = `The search for the edit behind the failure did not finish: ${messageOf(error)}`;
  for (const entry of entries) entry.judged = withNotes(entry.judged, note);
}

/** The same for a comparison. A published version has no edits of the user's. */
export async function traceComparison(ends: Ends, { countsOnly }: CompareOptions): Promise<void> {
  const entries = ends.entries.filter(({ judged }) => hasRisen(judged));
  if (entries.length === 0 || Object.values(ends.revisions).some(({ kind }) => kind === 'npm')) return;
  await traceEdits({ ...ends, entries }, { hasTrials: true, isTimed: !countsOnly }).catch((error) =>
    noteUntraced(entries, error),
  );
}
