import { appendFile, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { mergeRuns } from '../harness/judge/merge.js';
import { FramegateError, messageOf } from '../harness/model/errors.js';
import type { Run } from '../harness/model/result.js';
import { writeOutputs } from '../harness/pipeline/outputs.js';
import { git } from '../harness/revisions/repository.js';
import { readResult } from '../harness/store/results.js';
import { writeStored } from '../harness/system/stored-file.js';
import { baselinePatch, PATCH_FILE } from './baseline-patch.js';
import { framegate } from './binary.js';
import { erroredRun } from './errored-run.js';

export interface ReportOptions {
  out: string;
  historyBranch: string;
  /** How the measuring jobs ended: `success`, or anything else. */
  jobs: string;
}

export interface Report {
  run: Run;
  summary: string;
  hasPatch: boolean;
}

/** Refuses shards that are not the whole of this commit's run, with a cause that the report can show. */
async function checkShards(paths: string[], jobs: string): Promise<void> {
  if (paths.length === 0) throw new FramegateError("No job left a result. See the measuring jobs' logs.");
  const results = await Promise.all(paths.map(async (path) => ({ path, run: await readResult(path) })));
  mergeRuns(results, { ci: true });
  const head = await git('.', ['rev-parse', 'HEAD']);
  const stale = results.find(({ run }) => run.error === undefined && run.commit?.hash !== head);
  if (stale) throw new FramegateError(`${stale.path} is the result of another commit. Run its job again.`);
  // A job that is run again and dies leaves the result of its earlier attempt.
  if (jobs !== 'success' && results.every(({ run }) => run.verdict === 'pass')) {
    throw new FramegateError(`The measuring jobs ended in "${jobs}", though no result says why. See their logs.`);
  }
}

/** Merges `<out>/shards/` into `<out>/report/`. What cannot be merged becomes a report of that error. */
export async function mergeShards({ out, jobs }: ReportOptions, history: string): Promise<Report> {
  const folder = join(out, 'report');
  const paths = (await glob('*/result.json', { cwd: join(out, 'shards'), absolute: true })).sort();
  await rm(join(folder, PATCH_FILE), { force: true });
  const run = await checkShards(paths, jobs)
    .then(() => framegate('report', [...paths, '--history', history], folder))
    .catch(async (error) => {
      console.error(messageOf(error));
      const errored = await erroredRun(error);
      await writeOutputs(errored, { out: folder, history }, { record: false });
      return errored;
    });
  const shards = run.cases.length > 0 ? paths.map((path) => dirname(path)) : [];
  const patch = await baselinePatch(run, shards).catch((error) => {
    console.error(`The baselines could not be offered as a patch. ${messageOf(error)}`);
  });
  if (patch) {
    await writeStored(join(folder, PATCH_FILE), patch);
    console.log(`The baseline change is in ${join(folder, PATCH_FILE)}.`);
  }
  return { run, summary: await readFile(join(folder, 'summary.md'), 'utf8'), hasPatch: Boolean(patch) };
}

export async function writeStepSummary(text: string): Promise<void> {
  if (process.env.GITHUB_STEP_SUMMARY) await appendFile(process.env.GITHUB_STEP_SUMMARY, text);
}
