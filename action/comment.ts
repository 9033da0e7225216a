import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { buildTrends } from '../harness/judge/trends.js';
import { FramegateError } from '../harness/model/errors.js';
import { git } from '../harness/revisions/repository.js';
import { historyEntry, readHistory } from '../harness/store/history.js';
import { readResult } from '../harness/store/results.js';
import { summaryMarkdown } from '../reports/summary.js';
import { isOwnPost, list, postSchema, request } from './api.js';
import { PATCH_FILE } from './baseline-patch.js';
import type { Event } from './event.js';
import { marker, pullRequestMessage, repositoryUrl, runLink } from './messages.js';
import { openTrends } from './pull-request.js';

export interface CommentOptions {
  out: string;
  historyBranch: string;
  author: string;
}

type Source = NonNullable<Event['workflow_run']>;

const pullSchema = z.object({
  number: z.int(),
  head: z.object({ sha: z.string(), repo: z.object({ id: z.int() }).nullable() }),
});

/** The event names no pull request for a fork, and the artifact may lie. One that has moved on is left to its next run. */
async function pullRequestsOf({ head_repository: from, head_branch, head_sha }: Source): Promise<number[]> {
  if (!from || !head_branch) return [];
  const open = await list('pulls', pullSchema, { state: 'open', head: `${from.owner.login}:${head_branch}` });
  return open.filter(({ head }) => head.sha === head_sha && head.repo?.id === from.id).map(({ number }) => number);
}

/**
 * The pull request's own code made the artifact. So only its result is read, against the schema, and the text is
 * written here, where names are escaped and links lead into this repository.
 */
async function describe(source: Source, { out, historyBranch }: CommentOptions): Promise<string | undefined> {
  if (source.conclusion === 'cancelled') return undefined;
  const claimed = await readResult(join(out, 'report', 'result.json')).catch(() => undefined);
  if (!claimed || (claimed.verdict === 'pass') !== (source.conclusion === 'success')) return undefined;
  const folder = await git('.', ['rev-parse', '--show-prefix']);
  const run = { ...claimed, commit: { hash: source.head_sha, repository: repositoryUrl(), folder } };
  const history = await openTrends(historyBranch);
  const summary = summaryMarkdown(run, buildTrends(historyEntry(run), (await readHistory(history.folder)).entries));
  const hasPatch = existsSync(join(out, 'report', PATCH_FILE));
  return pullRequestMessage({ run, summary, hasPatch }, String(source.id), history.remarks);
}

/** The longest body that GitHub takes. */
const MOST_CHARACTERS = 65_536;

async function commentBody(source: Source, options: CommentOptions): Promise<string> {
  const start = `${marker('comment', options.historyBranch)}<!-- run ${source.id} -->\n`;
  // Whatever the artifact holds, an earlier verdict must not stay behind.
  const text = await describe(source, options).catch(() => undefined);
  if (text && start.length + text.length <= MOST_CHARACTERS) return start + text;
  const ending = source.conclusion === 'cancelled' ? 'was cancelled' : 'left no usable result';
  const run = runLink('The run', String(source.id));
  return `${start}## ⚠️ framegate: No verdict\n\n${run} for ${source.head_sha.slice(0, 7)} ${ending}.\n`;
}

/** Keeps one comment up to date on the pull request that a finished workflow run belongs to. */
export async function comment({ workflow_run: source }: Event, options: CommentOptions): Promise<void> {
  if (source?.event !== 'pull_request') {
    throw new FramegateError("`comment` follows a pull request's workflow. Start it with the `workflow_run` event.");
  }
  const numbers = await pullRequestsOf(source);
  if (numbers.length === 0) return console.log('No open pull request stands on that commit any more.');
  const body = await commentBody(source, options);
  for (const number of numbers) {
    const comments = await list(`issues/${number}/comments`, postSchema.extend({ id: z.int() }));
    const own = comments.find((each) => isOwnPost(each, options.author, marker('comment', options.historyBranch)));
    const shownRun = Number(/<!-- run (\d+) -->/.exec(own?.body ?? '')?.[1] ?? 0);
    // A cancelled run has usually given way to a later one, and is not worth a notification.
    if (shownRun > source.id || (!own && source.conclusion === 'cancelled')) continue;
    if (own) await request('PATCH', `issues/comments/${own.id}`, { body });
    else await request('POST', `issues/${number}/comments`, { body });
    console.log(`Commented on pull request ${number}.`);
  }
}
