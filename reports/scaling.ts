import { FEATURED } from '../harness/instruments/metrics.js';
import type { Case } from '../harness/model/result.js';
import { groupBy, isTime } from './digest.js';

/** One scenario's cases as a grid, which puts each system beside its control. */
export interface Scaling {
  scenario: string;
  /** The numeric param with the most values. Without one, each case is a column of a single row. */
  axis?: { name: string; values: number[] };
  columns: string[];
  rows: { label: string; cases: (Case | undefined)[] }[];
  metrics: string[];
}

/** The metrics worth a first look: what the expectations name, then times. Without an axis there is room for more. */
export function mainMetrics(cases: Case[], hasAxis: boolean): string[] {
  const sound = cases.filter((each) => each.verdict !== 'error');
  const measured = new Set(sound.flatMap((each) => Object.keys(each.head?.metrics ?? {})));
  const headline = cases.flatMap((each) => each.headline ?? []);
  const wanted = [
    ...headline,
    ...(hasAxis && headline.length > 0 ? [] : FEATURED.always),
    ...(hasAxis ? [] : FEATURED.unlessZero.filter((metric) => cases.some((each) => each.head?.metrics[metric]))),
    'time.frame',
    'time.cpu',
    ...(hasAxis ? [] : ['time.gpu', 'time.frameP95', 'time.firstFrame']),
    ...(cases.some((each) => 'action' in each.params) ? ['time.frameMax'] : []),
    ...[...measured].filter((metric) => metric.startsWith('task.')),
  ];
  return [...new Set(wanted)].filter((metric) => measured.has(metric));
}

function findAxis(cases: Case[]): Scaling['axis'] {
  const candidates = Object.keys(cases[0]?.params ?? {}).flatMap((name) => {
    const values = [...new Set(cases.map((each) => each.params[name]))];
    const isNumeric = values.every((value) => typeof value === 'number');
    return isNumeric && values.length > 1 ? { name, values: values.sort((a, b) => a - b) } : [];
  });
  return candidates.sort((a, b) => b.values.length - a.values.length)[0];
}

/** A word stands for itself; a number or a flag needs its param's name. */
function labelOf(each: Case, without?: string): string {
  return Object.entries(each.params)
    .filter(([name]) => name !== without)
    .map(([name, value]) => (typeof value === 'string' ? value : `${name}=${value}`))
    .join(' ');
}

function scalingOf(scenario: string, cases: Case[]): Scaling {
  const axis = findAxis(cases);
  const metrics = mainMetrics(cases, axis !== undefined);
  if (!axis) {
    const columns = cases.map((each) => labelOf(each) || (cases.length > 1 ? 'left alone' : ''));
    return { scenario, columns, rows: [{ label: '', cases }], metrics };
  }
  const groups = groupBy(cases, (each) => JSON.stringify({ ...each.params, [axis.name]: 0 }));
  const rows = [...groups.values()].map((group) => ({
    label: labelOf(group[0], axis.name),
    cases: axis.values.map((value) => group.find((each) => each.params[axis.name] === value)),
  }));
  return { scenario, axis, columns: axis.values.map((value) => `${axis.name}=${value}`), rows, metrics };
}

export function scalings(cases: Case[]): Scaling[] {
  const attempted = cases.filter((each) => each.head || each.verdict === 'error');
  return [...groupBy(attempted, (each) => each.scenario)]
    .map(([scenario, group]) => scalingOf(scenario, group))
    .filter(({ metrics }) => metrics.length > 0);
}

/** The rows that measured a metric at all: a task may belong to one variant only. */
export function rowsWith({ rows }: Scaling, metric: string): Scaling['rows'] {
  return rows.filter(({ cases }) => cases.some((each) => figureOf(each, metric) !== undefined));
}

/** An errored case's figures are not to be trusted, so it has none. */
export function figureOf(each: Case | undefined, metric: string): number | undefined {
  return each?.verdict === 'error' ? undefined : each?.head?.metrics[metric];
}

/** How a count follows the axis, where it does so exactly enough to say. */
export function growthOf(sizes: number[], figures: (number | undefined)[]): 'flat' | 'linear' | undefined {
  const points = sizes.flatMap((x, index) => (figures[index] === undefined ? [] : { x, y: figures[index] }));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) return undefined;
  if (points.every(({ y }) => y === first.y)) return 'flat';
  const slope = (last.y - first.y) / (last.x - first.x);
  const isStraight = points.every(
    ({ x, y }) => Math.abs(first.y + slope * (x - first.x) - y) <= 0.02 * Math.abs(last.y - first.y),
  );
  return points.length > 2 && slope > 0 && isStraight ? 'linear' : undefined;
}

/** For a table: where every row has the same counts, and nothing to say about them, one row stands for all. */
export function distinctRows(scaling: Scaling, metric: string): Scaling['rows'] {
  const rows = rowsWith(scaling, metric);
  const figures = new Set(rows.map(({ cases }) => `${cases.map((each) => figureOf(each, metric))}`));
  const isRemarked = rows.some(({ cases }) =>
    cases.some((each) => each?.findings.some((it) => it.metric === metric && it.kind !== 'advice')),
  );
  const isUniform = rows.length > 1 && rows.length === scaling.rows.length && figures.size === 1;
  return isUniform && !isRemarked && !isTime(metric)
    ? rows.slice(0, 1).map((row) => ({ ...row, label: '(all)' }))
    : rows;
}
