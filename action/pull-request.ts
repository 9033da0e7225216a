import { FramegateError, messageOf } from '../harness/model/errors.js';
import type { Run } from '../harness/model/result.js';
import { resolveCommit, tryGit } from '../harness/revisions/repository.js';
import { blameFailures } from './blaming.js';
import { HistoryBranch } from './history-branch.js';
import { compareWith, type Job, measureShard } from './measuring.js';
import { pullRequestMessage } from './messages.js';
import { mergeShards, type ReportOptions, writeStepSummary } from './reporting.js';
import { scratchFolder } from './scratch.js';

async function mergeBase(target: string | undefined): Promise<string> {
  if (!target) throw new FramegateError('Name the branch that the change goes into, as in `--base origin/main`.');
  const { ok, stdout } = await tryGit('.', ['merge-base', await resolveCommit('.', target), 'HEAD']);
  if (ok) return stdout.trim();
  throw new FramegateError(
    `This checkout shares no commit with ${target}. Fetch the whole history: give actions/checkout \`fetch-depth: 0\`.`,
  );
}

/** Compares the checkout with the commit at which it left `target`, so that later changes there are not blamed on it. */
export function measurePullRequest(job: Job, target: string | undefined, blameBudget: number): Promise<Run> {
  return measureShard(job, async () => {
    const base = await mergeBase(target);
    const run = await blameFailures(await compareWith(base, job), base, job, blameBudget);
    const { sides, commit } = run;
    return sides && commit && !commit.dirty ? { ...run, sides: { ...sides, head: commit.hash.slice(0, 12) } } : run;
  });
}

/** A pull request's verdict does not depend on trends, so it does without them if it must. */
export function openTrends(historyBranch: string): Promise<{ folder: string; remarks: string[] }> {
  return HistoryBranch.open(historyBranch).then(
    ({ folder }) => ({ folder, remarks: [] }),
    (error) => {
      console.error(messageOf(error));
      const remarks = ["There are no trends, since the history branch could not be read. The job's log says why."];
      return { folder: scratchFolder(), remarks };
    },
  );
}

export async function reportPullRequest(options: ReportOptions): Promise<Run> {
  const { folder, remarks } = await openTrends(options.historyBranch);
  const report = await mergeShards(options, folder);
  await writeStepSummary(pullRequestMessage(report, process.env.GITHUB_RUN_ID, remarks));
  return report.run;
}
