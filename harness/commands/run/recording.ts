import { existsSync } from 'node:fs';
import { adapterFolder } from '../../browser/adapter.js';
import { EDITIONS, metricInfo } from '../../instruments/metrics.js';
import { madeWith, type Reference } from '../../model/baseline.js';
import { plural } from '../../model/format.js';
import type { Case } from '../../model/result.js';
import type { RunContext } from '../../pipeline/run-context.js';
import { toBaseline } from '../../store/baseline-entry.js';
import type { Baselines } from '../../store/baselines.js';
import { moveToTodaysIds } from '../../store/moves.js';
import { shownId } from '../../store/older/case-ids.js';
import { type RecordedTimes, timesPath, updateTimes } from '../../store/recorded-times.js';
import { describeAccepted } from './baseline-notes.js';
import type { Entry } from './counting.js';
import type { Orphan } from './orphans.js';

function changesTo<Value>(files: Map<string, Map<string, Value>>, path: string): Map<string, Value> {
  const changes = files.get(path) ?? new Map<string, Value>();
  files.set(path, changes);
  return changes;
}

/** `--update`: writes the baselines and times of the cases that were measured, removes the orphans, and says so. */
export async function record(
  context: RunContext,
  baselines: Baselines,
  entries: Entry[],
  orphans: Orphan[],
): Promise<string[]> {
  const environment = await context.environment;
  const made = { madeWith: madeWith(environment) };
  const timesOf = (adapter: string) => timesPath(context.project.root, adapter, environment);
  const countFiles = new Map<string, Map<string, Reference | undefined>>();
  const timeFiles = new Map<string, Map<string, RecordedTimes | undefined>>();
  const recorded: Case[] = [];
  for (const { counter, baseline, judged } of entries) {
    if (judged.verdict === 'error' || !counter.counts || !judged.head) continue;
    const adapter = adapterFolder(judged.head.adapter);
    changesTo(countFiles, baselines.pathOf(adapter, judged.scenario)).set(judged.id, {
      ...toBaseline(counter.counts, baseline, context.instruments),
      ...made,
      editions: EDITIONS,
      config: context.project.configName,
    });
    const times = Object.entries(judged.head.metrics)
      .filter(([metric]) => metricInfo(metric)?.kind === 'time')
      .map(([metric, ms]) => [metric, Number(ms.toPrecision(4))]);
    if (times.length > 0)
      changesTo(timeFiles, timesOf(adapter)).set(judged.id, { ...made, times: Object.fromEntries(times) });
    recorded.push(judged);
  }
  for (const { adapter, path, id } of orphans) {
    changesTo(countFiles, path).set(id, undefined);
    if (existsSync(timesOf(adapter))) changesTo(timeFiles, timesOf(adapter)).set(id, undefined);
  }
  const moved = await moveToTodaysIds(baselines, { ...context.folders, root: context.project.root }, recorded);
  for (const [path, changes] of countFiles) await baselines.update(path, changes);
  for (const [path, changes] of timeFiles) await updateTimes(path, environment, changes);
  for (const judged of recorded) {
    judged.recorded = true;
    if (judged.verdict === 'new') judged.verdict = 'pass';
  }
  return [
    ...describeAccepted(recorded),
    ...(recorded.length > 0 ? [`Recorded ${plural(recorded.length, 'baseline')} in baselines/. Commit them.`] : []),
    ...moved.map(
      (id) =>
        `Moved the baseline of ${id} from a name that held a secret of its URL. If it was committed, that token is still in git's history: revoke it.`,
    ),
    ...(orphans.length > 0
      ? [
          `Removed ${plural(orphans.length, 'baseline')} without a case: ${orphans.map(({ id }) => shownId(id)).join(', ')}.`,
        ]
      : []),
  ];
}
