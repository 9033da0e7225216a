import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { validate } from '../harness/model/validation.js';

export const ACCEPT_LABEL = 'framegate-accept';
/** In place of a part of an id, every case. */
export const EVERY_CASE = '*';

const eventSchema = z.object({
  pull_request: z
    .object({ base: z.object({ ref: z.string() }), labels: z.array(z.object({ name: z.string() })) })
    .optional(),
  inputs: z.object({ accept: z.string().nullish() }).nullish(),
  workflow_run: z
    .object({
      id: z.int(),
      event: z.string(),
      conclusion: z.string().nullable(),
      head_sha: z.string(),
      head_branch: z.string().nullable(),
      head_repository: z.object({ id: z.int(), owner: z.object({ login: z.string() }) }).nullable(),
    })
    .optional(),
});

export type Event = z.infer<typeof eventSchema>;

/** What started the workflow. Outside GitHub Actions it is empty. */
export async function readEvent(): Promise<Event> {
  const path = process.env.GITHUB_EVENT_PATH;
  return path ? validate(eventSchema, JSON.parse(await readFile(path, 'utf8')), `The event in ${path}`) : {};
}

/** What a pull request's labels, or the form of a night started by hand, declare intended. */
export function acceptedBy({ pull_request, inputs }: Event): string[] {
  const labelled = (pull_request?.labels ?? []).flatMap(({ name }) => {
    if (name === ACCEPT_LABEL) return [EVERY_CASE];
    return name.startsWith(`${ACCEPT_LABEL}:`) ? [name.slice(ACCEPT_LABEL.length + 1)] : [];
  });
  return [...labelled, ...(inputs?.accept?.split(',') ?? [])].map((text) => text.trim()).filter(Boolean);
}
