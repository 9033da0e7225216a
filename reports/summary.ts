import { formatValue } from '../harness/instruments/metric-format.js';
import type { Trends } from '../harness/judge/trends.js';
import type { Case, Finding, Run } from '../harness/model/result.js';
import {
  adapterName,
  caseErrors,
  caseNotes,
  failureGroups,
  failuresOf,
  formatSeconds,
  headline,
  type Remark,
  type Role,
  remarks,
  tally,
  timeCaveats,
} from './digest.js';
import { commitUrl, shortHash, sourceUrl } from './links.js';
import { code, link, prose, sparkline, tableHead, tableRow } from './markdown.js';
import { nextSteps, rerunCommand } from './next-steps.js';
import { profileTables } from './profile.js';
import { distinctRows, type Scaling, scalings } from './scaling.js';
import { describeChange, recentShifts } from './shifts.js';
import {
  amount,
  describeTiming,
  type Location,
  movementOf,
  objectAmount,
  place,
  ratioOf,
  timeRatio,
  timingsOf,
} from './wording.js';

/** A comment holds 65,536 characters; the rest is room for what CI adds around the summary. */
const MOST_BYTES = 60_000;
const TREND_LENGTH = 16;
const TOP_ROWS = 3;
const MARKS = { pass: '✅', fail: '❌', error: '⚠️' };

interface Section {
  title: string;
  /** A table's head; without one, the rows are a list. */
  head?: string;
  rows: string[];
  most?: number;
  isFolded?: boolean;
}

const casesCell = ([first, ...rest]: Case[]) =>
  `${code(first?.id ?? '')}${rest.length > 0 ? ` and ${rest.length} more` : ''}`;

function trendCell(trends: Trends, id: string, metric = ''): string {
  const metrics = trends.cases.find((each) => each.id === id)?.metrics ?? {};
  const all = Object.hasOwn(metrics, metric) ? (metrics[metric] ?? []) : [];
  const own = all.map(({ values }) => values.filter((value) => value !== null)).find((values) => values.length > 1);
  return own ? sparkline(own.slice(-TREND_LENGTH)) : '';
}

function causeCell(run: Run, each: Case, finding: Finding): string {
  const { sites = [], objects = [], methods = [] } = finding;
  const at = (location: Location) => link(code(place(location)), sourceUrl(run.commit, location));
  const called = (count: number, name?: string) => `${amount(finding, each, count)}${name ? ` ${code(name)}` : ''}`;
  return [
    ...sites
      .slice(0, 2)
      .map((site) => `${called(site.count, site.name)} at ${at(site)}${site.via ? ` via ${at(site.via)}` : ''}`),
    ...(sites.length > 0 ? [] : methods.slice(0, 2)).map(({ count, name }) => called(count, name)),
    ...objects
      .slice(0, 2)
      .map(
        ({ count, name, site }) =>
          `${prose(`${objectAmount(finding, each, count)}: ${name}`)}${site ? `, added at ${at(site)}` : ''}`,
      ),
  ].join('<br>');
}

function findingSections(run: Run, trends: Trends): Record<Role, Pick<Section, 'head' | 'rows'>> {
  const hasTrends = trends.runs.length > 1;
  const head = tableHead(['Case', 'Change', 'Cause', ...(hasTrends ? ['Trend'] : [])]);
  const row = (label: string, each: Case, finding: Finding) => {
    const movement = movementOf(finding);
    const change = movement
      ? `${code(finding.metric ?? '')} **${movement}** ${ratioOf(finding, each) ?? ''}`
      : prose(finding.message);
    const trend = hasTrends ? [trendCell(trends, each.id, finding.metric)] : [];
    return tableRow([label, change.trim(), causeCell(run, each, finding), ...trend]);
  };
  const rowsOf = ({ cases, findings }: Remark) =>
    findings.map((finding, index) => row(index === 0 ? casesCell(cases) : '', cases[0], finding));
  const grouped = (role: Role) => ({ head, rows: remarks(run.cases, role).flatMap(rowsOf) });
  const failures = failureGroups(run.cases).flatMap((cases) => rowsOf({ cases, findings: failuresOf(cases[0]) }));
  return {
    failure: { head, rows: failures },
    accepted: grouped('accepted'),
    changed: grouped('changed'),
    improved: grouped('improved'),
    advice: grouped('advice'),
  };
}

function timingSection(run: Run, trends: Trends): Section {
  const rows = timingsOf(run.cases).map(({ each, metric, timing }) =>
    tableRow([code(each.id), code(metric), timing.verdict, describeTiming(timing), trendCell(trends, each.id, metric)]),
  );
  const head = tableHead(['Case', 'Time', 'Verdict', 'Head against base', 'Trend']);
  return { title: 'Times, side by side', head, rows, isFolded: true };
}

function shiftSection(trends: Trends): Section {
  const rows = recentShifts(trends).map(({ id, metric, change, others }) => {
    const { figures, when, range, newBrowser } = describeChange(trends, metric, change);
    const commits = `${range ? link(code(range.label), range.url) : ''}${newBrowser ? ` with ${code(newBrowser)}` : ''}`;
    const series = `${code(id)} ${code(metric)}${others > 0 ? ` and ${others} more` : ''}`;
    return tableRow([series, `${figures} ${prose(when)}`, commits]);
  });
  const head = tableHead(['Series', 'Change', 'Commits']);
  return { title: 'Change points in the history', head, rows, most: 10, isFolded: true };
}

function scalingSection(scaling: Scaling, trends: Trends): Section {
  const hasTrends = trends.runs.length > 1;
  const cell = (each: Case | undefined, metric: string) => {
    const value = each?.head?.metrics[metric];
    if (each?.verdict === 'error') return 'error';
    return each && value !== undefined ? `${formatValue(metric, value)} ${timeRatio(each, metric) ?? ''}`.trim() : '–';
  };
  const rows = scaling.metrics.flatMap((metric) =>
    distinctRows(scaling, metric).map(({ label, cases }) =>
      tableRow([
        `${code(metric)} ${prose(label)}`.trim(),
        ...cases.map((each) => cell(each, metric)),
        ...(hasTrends ? [trendCell(trends, cases.at(-1)?.id ?? '', metric)] : []),
      ]),
    ),
  );
  const headings = scaling.columns.map((column) => prose(column) || 'Value');
  const head = tableHead(
    ['Metric', ...headings, ...(hasTrends ? [headings.length > 1 ? `Trend (${headings.at(-1)})` : 'Trend'] : [])],
    1,
  );
  return { title: code(scaling.scenario), head, rows, isFolded: true };
}

function profileSection(run: Run): Section {
  const rows = run.cases.flatMap((each) =>
    profileTables(each).flatMap(({ title, rows }) =>
      rows.slice(0, TOP_ROWS).map(({ name, figure, share, site }) => {
        const at = site ? ` at ${link(code(place(site)), sourceUrl(run.commit, site))}` : '';
        return tableRow([code(each.id), prose(title), `${code(name)}${at}`, `${figure} (${share})`]);
      }),
    ),
  );
  return { title: 'Profile', head: tableHead(['Case', 'Table', 'Row', 'Amount']), rows, isFolded: true };
}

/** As many whole rows as `room` bytes hold, and a count of the rest. */
function renderSection({ title, head, rows, most = 40, isFolded }: Section, room: number): string {
  for (let count = Math.min(most, rows.length); count > 0; count--) {
    const rest = count < rows.length ? `\n\n…and ${rows.length - count} more in report.html.` : '';
    const body = `${[head ?? [], rows.slice(0, count)].flat().join('\n')}${rest}`;
    const text = isFolded
      ? `<details><summary>${title}</summary>\n\n${body}\n\n</details>\n\n`
      : `### ${title}\n\n${body}\n\n`;
    if (Buffer.byteLength(text) <= room) return text;
  }
  return '';
}

function opening(run: Run): string {
  const { commit, sides, shard } = run;
  const facts = [
    `${tally(run)} in ${formatSeconds(run.seconds)} on ${prose(adapterName(run))}`,
    sides
      ? `${code(sides.head)} against ${code(sides.base)}`
      : commit && link(code(shortHash(commit)), commitUrl(commit)),
    shard && `shard ${shard.index}/${shard.count}`,
    code(run.environment.browser),
  ];
  return `## ${MARKS[run.verdict]} framegate: ${headline(run)}\n\n${facts.filter(Boolean).join(' · ')}\n\n`;
}

/** For a pull request's comment or a step summary. What does not fit is cut from the end, where least matters. */
export function summaryMarkdown(run: Run, trends: Trends): string {
  const listed = ({ text, cases }: { text: string; cases: Case[] }) => `- ${casesCell(cases)}: ${prose(text)}`;
  const found = findingSections(run, trends);
  const steps = nextSteps(run, rerunCommand(run));
  const sections: Section[] = [
    {
      title: 'Errors',
      rows: [...(run.error ? [`- ${prose(run.error)}`] : []), ...caseErrors(run.cases).map(listed)],
      most: 15,
    },
    { title: 'Failures', ...found.failure, most: 40 },
    { title: 'Next', rows: steps.map(({ when, command }) => `- ${when}: ${code(command, MOST_BYTES)}`) },
    { title: 'Accepted costs', ...found.accepted },
    { title: 'Improved', ...found.improved, most: 10 },
    { title: 'Changed without failing', ...found.changed, isFolded: true },
    { title: 'Notes', rows: (run.notes ?? []).map((note) => `- ${prose(note)}`), most: 10 },
    timingSection(run, trends),
    shiftSection(trends),
    profileSection(run),
    { title: 'Advice', ...found.advice, isFolded: true },
    { title: 'Notes on cases', rows: caseNotes(run.cases).map(listed), isFolded: true },
    ...scalings(run.cases).map((scaling) => scalingSection(scaling, trends)),
  ];
  let text = opening(run);
  let isCut = false;
  for (const section of sections) {
    const rendered = renderSection(section, MOST_BYTES - Buffer.byteLength(text));
    isCut ||= rendered === '' && section.rows.length > 0;
    text += rendered;
  }
  const closing = [...timeCaveats(run), ...(isCut ? ['The rest did not fit here, and is in report.html.'] : [])];
  return closing.length > 0 ? `${text}<sub>${closing.join(' ')}</sub>\n` : text;
}
