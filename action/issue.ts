import * as z from 'zod';
import { isOwnPost, list, postSchema, request } from './api.js';
import { marker, runLink } from './messages.js';

const issueSchema = postSchema.extend({ number: z.int(), pull_request: z.unknown().optional() });

/** Keeps one issue open, with the latest night's `text`, until a night is green. */
export async function trackNight(
  { isGreen, text }: { isGreen: boolean; text: string },
  { historyBranch, author }: { historyBranch: string; author: string },
): Promise<void> {
  const start = marker('night', historyBranch);
  const open = await list('issues', issueSchema, { state: 'open' });
  const own = open.filter((each) => !each.pull_request && isOwnPost(each, author, start));
  if (isGreen) {
    for (const { number } of own) {
      const body = `${runLink('The latest night', process.env.GITHUB_RUN_ID)} is green.`;
      await request('POST', `issues/${number}/comments`, { body });
      await request('PATCH', `issues/${number}`, { state: 'closed', state_reason: 'completed' });
    }
  } else if (own[0]) {
    await request('PATCH', `issues/${own[0].number}`, { body: start + text });
  } else {
    await request('POST', 'issues', {
      title: `The nightly rendering gate is red (${historyBranch})`,
      body: start + text,
    });
  }
}
