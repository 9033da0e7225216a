import { basename, join } from 'node:path';
import { mergeRuns } from '../judge/merge.js';
import type { Run } from '../model/result.js';
import { writeOutputs } from '../pipeline/outputs.js';
import { readResult } from '../store/results.js';
import { refuseUnfinished } from '../store/unfinished.js';

export interface ReportOptions {
  out: string;
  history?: string;
  ci?: boolean;
}

/** Merges results, by default the last run's, and writes their reports again. */
export async function report(
  paths: string[],
  { out, history = join(out, 'history'), ci }: ReportOptions,
): Promise<Run> {
  const named = paths.length > 0 ? paths : [join(out, 'result.json')];
  for (const path of named) if (basename(path) === 'result.json') refuseUnfinished(path);
  const results = await Promise.all(named.map(async (path) => ({ path, run: await readResult(path) })));
  const run = mergeRuns(results, { ci: ci ?? Boolean(process.env.CI) });
  await writeOutputs(run, { out, history }, { shards: results.map((result) => result.run) });
  return run;
}
