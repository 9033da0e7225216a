import type { Causes } from '../model/causes.js';
import type { Case, Diagnosis, Finding } from '../model/result.js';
import { headlineOf } from './diagnosis-headline.js';
import { describeCause } from './diagnosis-wording.js';
import { type Group, groupFindings, isStartup, kindsOf, type Part } from './finding-groups.js';
import { type Location, riseOf } from './leads.js';

const isMeasured = ({ kind, metric }: Finding) => metric !== undefined && kind !== 'picture';

function codeAt(causes: Causes, { file, line }: Location): string | undefined {
  return Object.values(causes)
    .flatMap(({ sites, objects, code = [] }) => [
      ...sites.flatMap(({ at, via }) => [at, via]),
      ...code.map(({ at }) => at),
      ...objects.map((it) => it.origin),
    ])
    .filter((it) => typeof it === 'object')
    .find((it) => it.file === file && it.line === line)?.text;
}

/** The largest factor by which a cause raised a metric. Bases are offset by one, so that a rise from zero has a size. */
function sizeOf(group: Group): number {
  const sizes = group.map(
    ({ finding, lead }) => (riseOf(finding) * (lead?.share ?? 1)) / (Math.abs(finding.base ?? 0) + 1),
  );
  return Math.max(...sizes);
}

const hasOwnLine = ({ lead }: Part) => lead?.site !== undefined && lead.kind !== 'caller';

/** The line that added an object is no cause if nothing more is drawn, and a line of each frame now does more. */
function lineThatChangesObject(group: Group): Part | undefined {
  const inFrames = group.filter((part) => !isStartup(part));
  const drawsMore = inFrames.some((part) => kindsOf(part)?.every((kind) => kind === 'drawing'));
  const isAboutObject = group[0].lead?.kind === 'object' && !drawsMore;
  return isAboutObject ? inFrames.find(({ lead }) => lead?.kind === 'line' && lead.share > 0.5) : undefined;
}

/** The part that knows best which of the user's lines is the cause. */
function placedIn(group: Group): Part {
  const [founder] = group;
  const own = group.find(hasOwnLine);
  // A line from start-up only set the work up, so the frame's own line is told even if it calls a package.
  const isSetUp = own && isStartup(own) && own.lead?.kind === 'line' && founder.lead?.site;
  return (isSetUp ? founder : own) ?? group.find(({ lead }) => lead?.site) ?? founder;
}

function diagnosisOf(group: Group, causes: Causes): Diagnosis {
  const changing = lineThatChangesObject(group);
  const placed = changing ?? placedIn(group);
  const leading = changing ?? headlineOf(group, placed);
  const told = hasOwnLine(leading) ? leading : placed;
  // An object that no line of the user's added is told from the line that had it drawn.
  const site = told.lead?.site ?? told.known.find((it) => it.site)?.site;
  // Warm-up frames repeat a frame's rise, and may be all that the user's line is on the stack of.
  const isWarmUp = told.finding.metric === leading.finding.metric?.replace(/^frame\./, 'startup.');
  // A lead's share is of its own metric, so it cannot describe another.
  const { lead: first, known } = isWarmUp ? told : leading;
  const lead = first ?? known.find((it) => it.site);
  return {
    message: describeCause(leading.finding, lead, site, site && codeAt(causes, site)),
    metrics: [...new Set([leading, ...group].flatMap(({ finding }) => finding.metric ?? []))],
    ...(site && { site }),
  };
}

/** Groups the failing findings by cause, largest first. `causes` has the code of the lines that they name. */
export function diagnose(findings: readonly Finding[], causes: Causes = {}): Diagnosis[] {
  const failures = findings.filter(({ fails }) => fails);
  // A count tells the cause of an expectation on the same metric.
  const isRepeat = ({ kind, metric }: Finding) =>
    kind === 'expectation' && failures.some((other) => other.kind === 'count' && other.metric === metric);
  const groups = groupFindings(failures.filter((finding) => isMeasured(finding) && !isRepeat(finding)));
  return [
    ...groups.sort((a, b) => sizeOf(b) - sizeOf(a)).map((group) => diagnosisOf(group, causes)),
    ...failures
      .filter((it) => !isMeasured(it))
      .map(({ message, metric }) => ({ message, metrics: metric ? [metric] : [] })),
  ];
}

/** The failing findings that a diagnosis stands for. */
export function evidenceFor({ message, metrics }: Diagnosis, findings: readonly Finding[]): Finding[] {
  return findings.filter(
    (it) => it.fails && (isMeasured(it) ? metrics.includes(it.metric ?? '') : it.message.startsWith(message)),
  );
}

/**
 * Keeps diagnoses true as findings are added or accepted. The earlier ones stand, since they may know more than the
 * findings tell, and slower times are put down to the largest.
 */
export function reviseDiagnoses(earlier: Diagnosis[], findings: readonly Finding[], causes?: Causes): Diagnosis[] {
  const has = (metric: string, mark: 'fails' | 'accepted') => findings.some((it) => it.metric === metric && it[mark]);
  const stands = (metric: string) => has(metric, 'fails') || !has(metric, 'accepted');
  const kept = earlier
    .filter((diagnosis) => evidenceFor(diagnosis, findings).length > 0)
    .map((diagnosis) => ({ ...diagnosis, metrics: diagnosis.metrics.filter(stands) }));
  const told = new Set(kept.flatMap((diagnosis) => evidenceFor(diagnosis, findings)));
  const untold = findings.filter((it) => it.fails && !told.has(it));
  const largest = kept.find((diagnosis) => evidenceFor(diagnosis, findings).some(isMeasured));
  const times = largest ? untold.filter(({ kind }) => kind === 'timing') : [];
  largest?.metrics.push(...times.flatMap(({ metric }) => metric ?? []));
  return [
    ...kept,
    ...diagnose(
      untold.filter((it) => !times.includes(it)),
      causes,
    ),
  ];
}

/** A case's stored diagnoses or, in a result from before they were stored, those that its findings give. */
export const diagnosesOf = (each: Case): Diagnosis[] => each.diagnoses ?? diagnose(each.findings);

export function withDiagnoses(each: Case): Case {
  const diagnoses = diagnosesOf(each);
  return diagnoses.length > 0 ? { ...each, diagnoses } : each;
}
