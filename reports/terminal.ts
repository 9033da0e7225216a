import { formatChange } from '../harness/instruments/metric-format.js';
import type { Case, Finding, Run } from '../harness/model/result.js';
import {
  adapterName,
  caseErrors,
  caseNotes,
  failureGroups,
  failuresOf,
  formatSeconds,
  groupBy,
  nameCases,
  type Role,
  remarks,
  tally,
  timeCaveats,
} from './digest.js';
import { nextSteps } from './next-steps.js';
import { profileTables } from './profile.js';
import { scalings } from './scaling.js';
import { scalingTable } from './terminal-table.js';
import { type Line, padding, render, type Style, styled, widthOf, wrap } from './terminal-text.js';
import { clip, describeCauses, describeTiming, movementOf, place, ratioOf, timingsOf } from './wording.js';

/** One fault usually fails a scenario at every size, so only the worst cases of each are told in full. */
const TOLD_IN_FULL = 2;
const MOST_REMARKS = 12;
const TOP_ROWS = 3;

const block = (lines: Line[]): Line[] => (lines.length > 0 ? [...lines, []] : []);
const hanging = (line: Line, row: number): Line => (row === 0 ? ['    ', ...line.slice(1)] : line);
const more = (count: number): Line[] => (count > 0 ? [[styled('dim', `    …and ${count} more in the report`)]] : []);

/** One edit moves several counts. Those whose lines and objects have all been named already are shown without them. */
function freshCauses(findings: Finding[], each: Case, most: number): string[][] {
  const told = new Set<string>();
  return findings.map((finding) => {
    const { sites = [], objects = [], kind } = finding;
    const keys = [
      ...sites.slice(0, most).map((site) => place(site) + site.name),
      ...objects.slice(0, most).map(({ name }) => name),
    ];
    const isRepeat = kind === 'count' && keys.length > 0 && keys.every((key) => told.has(key));
    for (const key of keys) told.add(key);
    return [ratioOf(finding, each) ?? [], isRepeat ? [] : describeCauses(finding, each, most)].flat();
  });
}

function findingLines(findings: Finding[], each: Case, width: number, mostCauses: number): Line[] {
  const moved = findings.filter(movementOf);
  const metricWidth = Math.max(0, ...moved.map(({ metric = '' }) => widthOf([metric]))) + 3;
  const changeWidth = Math.max(0, ...moved.map((finding) => widthOf([movementOf(finding) ?? '']))) + 3;
  const leadWidth = 4 + metricWidth + changeWidth;
  const allCauses = freshCauses(findings, each, mostCauses);
  const fitsBeside = allCauses.flat().every((cause) => leadWidth + widthOf([cause]) <= width);
  return findings.flatMap((finding, index) => {
    const { metric = '' } = finding;
    const change = movementOf(finding);
    const causes = (allCauses[index] ?? []).map((cause) => styled('cyan', cause));
    const below = causes.map((cause) => ['      ', cause]);
    if (!change) return [...wrap(finding.message, 6, width).map(hanging), ...below];
    const lead = [
      '    ',
      metric,
      padding([metric], metricWidth),
      styled('bold', change),
      padding([change], changeWidth),
    ];
    if (causes.length === 0 || !fitsBeside) return [lead, ...below];
    return causes.map((cause, row) => [...(row === 0 ? lead : [padding([], leadWidth)]), cause]);
  });
}

function errorLines(run: Run, width: number): Line[] {
  const told = (title: string, text: string) =>
    block([[styled('red', `! ${title}`)], ...wrap(clip(text, 4000), 4, width)]);
  return [
    ...(run.error === undefined ? [] : told('The run could not measure', run.error)),
    ...caseErrors(run.cases).flatMap(({ text, cases }) => told(nameCases(cases), text)),
  ];
}

function failureLines(cases: Case[], width: number): Line[] {
  return failureGroups(cases).flatMap((group) => [
    ...group
      .slice(0, TOLD_IN_FULL)
      .flatMap((each) => [[styled('red', `✗ ${each.id}`)], ...findingLines(failuresOf(each), each, width, 3)]),
    ...group.slice(TOLD_IN_FULL).map((each) => [styled('red', `✗ ${each.id}`), styled('dim', '  likewise')]),
    [],
  ]);
}

function remarkLines(cases: Case[], role: Role, title: string, style: Style, width: number): Line[] {
  const all = remarks(cases, role);
  const shown = role === 'accepted' || role === 'advice' ? all : all.slice(0, MOST_REMARKS);
  const lines = shown.flatMap(({ cases, findings }) => [
    [`  ${nameCases(cases)}`],
    ...findingLines(findings, cases[0], width, 2),
  ]);
  return lines.length > 0 ? block([[styled(style, title)], ...lines, ...more(all.length - shown.length)]) : [];
}

function timingLines(cases: Case[]): Line[] {
  const all = timingsOf(cases);
  const untold = all.filter(
    ({ each, metric }) => !each.findings.some((it) => it.kind === 'timing' && it.metric === metric),
  );
  if (untold.length === 0) return [];
  const shown = untold.slice(0, 2 * MOST_REMARKS);
  const styles = { slower: 'red', faster: 'green', unsure: 'yellow', same: 'dim' } as const;
  const metricWidth = Math.max(...shown.map(({ metric }) => widthOf([metric])));
  const lines = [...groupBy(shown, ({ each }) => each.id)].flatMap(([id, group]) => [
    [`  ${id}`],
    ...group.map(({ each, metric, timing }) => {
      const [base, head] = [each.base?.metrics[metric], each.head?.metrics[metric]];
      const change = base === undefined || head === undefined ? '' : `${formatChange(metric, base, head)}   `;
      const verdict = styled(styles[timing.verdict], timing.verdict.padEnd(9));
      return ['    ', metric, padding([metric], metricWidth + 3), verdict, change, describeTiming(timing)];
    }),
  ]);
  const title = styled('bold', 'Times, side by side');
  return block([[title], ...lines, ...more(untold.length - shown.length)]);
}

function profileLines(each: Case): Line[] {
  const lines = profileTables(each).flatMap(({ title, rows }) => [
    [`  ${title}`],
    ...rows
      .slice(0, TOP_ROWS)
      .map(({ name, figure, share, site }) => [
        `    ${share.padStart(4)}  ${figure}  ${name}`,
        styled('cyan', site ? `  ${place(site)}` : ''),
      ]),
  ]);
  return lines.length > 0 ? block([[styled('bold', `Profile of ${each.id}`)], ...lines]) : [];
}

function noteLines(run: Run, width: number): Line[] {
  const notes = [
    ...(run.notes ?? []),
    ...caseNotes(run.cases).map(({ text, cases }) => `${nameCases(cases)}: ${text}`),
  ];
  return notes.length > 0 ? block([[styled('bold', 'Notes')], ...notes.flatMap((note) => wrap(note, 2, width))]) : [];
}

/** `command` is how the user invoked the run, for the hint that follows a failure. */
export function terminalReport(
  run: Run,
  { color, width, reportPath, command }: { color: boolean; width: number; reportPath: string; command: string },
): string {
  const { cases } = run;
  const shard = run.shard ? ` (shard ${run.shard.index}/${run.shard.count})` : '';
  const lines: Line[] = [
    ...(run.sides ? block([[styled('dim', `Base: ${run.sides.base}   Head: ${run.sides.head}`)]]) : []),
    ...scalings(cases).flatMap((scaling) => scalingTable(scaling, width)),
    ...errorLines(run, width),
    ...failureLines(cases, width),
    ...remarkLines(cases, 'accepted', 'Accepted costs', 'yellow', width),
    ...remarkLines(cases, 'improved', 'Improved', 'green', width),
    ...remarkLines(cases, 'changed', 'Changed without failing', 'bold', width),
    ...timingLines(cases),
    ...cases.flatMap(profileLines),
    ...remarkLines(cases, 'advice', 'Advice', 'bold', width),
    ...noteLines(run, width),
    ...timeCaveats(run).map((caveat) => [styled(run.environment.busy ? 'yellow' : 'dim', caveat)]),
    [
      styled(run.verdict === 'pass' ? 'green' : 'red', tally(run)),
      `${shard} in ${formatSeconds(run.seconds)} on ${adapterName(run)}. Report: ${reportPath}`,
    ],
    ...nextSteps(run, command).map((step) => [`${step.when}: `, styled('bold', step.command)]),
  ];
  return render(lines, color);
}
