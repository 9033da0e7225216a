import { group } from 'd3-array';
import { type MetricInfo, metricInfo, negligibleDifference } from '../instruments/metrics.js';
import { COSTS, isCost } from '../model/cost.js';
import type { HistoryEntry } from '../model/history.js';
import type { Commit } from '../model/result.js';
import { type ChangePoint, exactChanges, noisyChanges } from './change-points.js';

export interface TrendRun {
  startedAt: string;
  browser: string;
  commit?: Commit;
}

/** Values that may be compared with each other, oldest first. */
export interface Series {
  /** An index into `Trends.lanes`. */
  lane: number;
  /** One for each of the lane's runs; null where the metric was not measured. */
  values: (number | null)[];
  /** Their positions are indices into `Trends.runs`. */
  changes: ChangePoint[];
}

export interface Trends {
  runs: TrendRun[];
  /** The index of the run being reported. */
  current: number;
  /** Like conditions, and the runs that measured a case under them. */
  lanes: { label: string; runs: number[] }[];
  /** Only the current run's cases and metrics or, where it has an error, the earlier ones. The series that holds the current run comes first, then the latest. */
  cases: { id: string; metrics: Record<string, Series[]> }[];
}

const SMALLEST_COST_CHANGE = 0.03;

interface Sample {
  run: number;
  entry: HistoryEntry;
  row: HistoryEntry['cases'][number];
  /** For each metric that is followed, its place in `row.values`, or -1. */
  columns: number[];
}

/**
 * Counts repeat on any machine with one adapter. Costs also depend on the device, and times on the machine, the browser
 * and the method.
 */
function conditions({ entry, row }: Sample, kind: MetricInfo['kind']): { key: string; label: string } {
  const { browser, gpu } = entry.environment;
  // SwiftShader's full name holds a version that moves with the browser's, which must not cut a count's series.
  const adapter = gpu === 'swiftshader' && /swiftshader/i.test(row.adapter) ? 'SwiftShader' : row.adapter;
  if (kind !== 'time') {
    const label = kind === 'cost' ? `Estimated for ${entry.device ?? 'a device'}, from ${adapter}` : adapter;
    return { key: label, label };
  }
  const machine = row.machine ?? entry.environment.machine;
  const label = `${machine.cpu} (${machine.id}), ${browser}, ${adapter}${entry.sides ? ', side by side' : ''}`;
  return { key: label + row.adapter, label };
}

/** A cost moves a little with any edit, and the heap's weight with any load. */
function smallestChange(metric: string, level: number): number {
  if (isCost(metric)) return Math.max(COSTS[metric].resolution, SMALLEST_COST_CHANGE * level);
  return metricInfo(metric)?.gate?.isRough ? negligibleDifference(metric, level) : 0;
}

function changesIn(metric: string, values: number[]): ChangePoint[] {
  if (metricInfo(metric)?.kind === 'time') return noisyChanges(values);
  let level = values[0] ?? 0;
  const levels = values.map((value) => {
    if (Math.abs(value - level) > smallestChange(metric, level)) level = value;
    return level;
  });
  return exactChanges(levels);
}

function seriesOf(lane: number, samples: Sample[], column: number, metric: string): Series[] {
  const runs: number[] = [];
  const measured: number[] = [];
  const values = samples.map(({ run, row, columns }) => {
    const value = row.values[columns[column] ?? -1] ?? null;
    if (value !== null) {
      runs.push(run);
      measured.push(value);
    }
    return value;
  });
  if (measured.length === 0) return [];
  const runAt = (index: number) => runs[index] ?? 0;
  const changes = changesIn(metric, measured).map((change) => ({
    ...change,
    at: runAt(change.at),
    lastBefore: runAt(change.lastBefore),
    firstAfter: runAt(change.firstAfter),
  }));
  return [{ lane, values, changes }];
}

/**
 * Other comparisons are left out, since their head may be any revision or package version; so are other shards, which
 * their merged run stands for.
 */
export function buildTrends(current: HistoryEntry, history: HistoryEntry[]): Trends {
  const usable = [current, ...history.filter(({ sides, shard }) => !sides && !shard)];
  const entries = [...new Map(usable.map((entry) => [entry.id, entry])).values()].sort(
    (a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt),
  );
  const currentIndex = entries.findIndex(({ id }) => id === current.id);
  const { errored = [] } = current;
  const followed = [...new Set([current, ...(errored.length > 0 ? entries : [])].flatMap(({ metrics }) => metrics))];
  const shown: { id: string; values?: (number | null)[] }[] = [...current.cases, ...errored.map((id) => ({ id }))];
  const samplesById = new Map(shown.map(({ id }): [string, Sample[]] => [id, []]));
  entries.forEach((entry, run) => {
    const places = new Map(entry.metrics.map((metric, column) => [metric, column]));
    const columns = followed.map((metric) => places.get(metric) ?? -1);
    for (const row of entry.cases) samplesById.get(row.id)?.push({ run, entry, row, columns });
  });

  const lanes: Trends['lanes'] = [];
  const laneIndices = new Map<string, number>();
  const lanesOf = (samples: Sample[], kind: MetricInfo['kind']) => {
    const found = [...group(samples, (sample) => conditions(sample, kind).key).values()].map((samples) => {
      const { label } = conditions(samples[0] as Sample, kind);
      const runs = samples.map(({ run }) => run);
      const key = `${label}\n${runs}`;
      const lane = laneIndices.get(key) ?? lanes.push({ label, runs }) - 1;
      laneIndices.set(key, lane);
      return { lane, samples, recency: runs.includes(currentIndex) ? entries.length : (runs.at(-1) ?? 0) };
    });
    return found.sort((a, b) => b.recency - a.recency);
  };

  const cases = shown.map(({ id, values }) => {
    const samples = samplesById.get(id) ?? [];
    const byKind: Partial<Record<MetricInfo['kind'], ReturnType<typeof lanesOf>>> = {};
    const metrics = followed.flatMap((metric, column): [string, Series[]][] => {
      if (values && typeof values[column] !== 'number') return [];
      const kind = metricInfo(metric)?.kind ?? 'count';
      byKind[kind] ??= lanesOf(samples, kind);
      const series = byKind[kind].flatMap(({ lane, samples }) => seriesOf(lane, samples, column, metric));
      return series.length > 0 ? [[metric, series]] : [];
    });
    return { id, metrics: Object.fromEntries(metrics) };
  });
  const runs = entries.map(({ startedAt, environment, commit }) => ({
    startedAt,
    browser: environment.browser,
    commit,
  }));
  return { runs, current: currentIndex, lanes, cases };
}
