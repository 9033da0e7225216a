import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { FramegateError, messageOf } from '../harness/model/errors.js';
import { validate } from '../harness/model/validation.js';

const PAGE_SIZE = 100;
const ATTEMPTS = 3;

/** A comment or an issue. */
export const postSchema = z.object({ body: z.string().nullish(), user: z.object({ login: z.string() }).nullable() });

/** Anyone can write a marker, so the author counts too. */
export function isOwnPost({ body, user }: z.infer<typeof postSchema>, author: string, marker: string): boolean {
  return user?.login === author && (body ?? '').startsWith(marker);
}

const environmentSchema = z.object({
  GITHUB_API_URL: z.url(),
  GITHUB_REPOSITORY: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  GITHUB_TOKEN: z.string().min(1),
});

/** Calls GitHub's REST API at a path within the repository. The address has no default. */
export async function request(method: 'GET' | 'POST' | 'PATCH', path: string, body?: object): Promise<unknown> {
  const env = validate(
    environmentSchema,
    process.env,
    'The environment',
    'Set these variables as GitHub Actions does.',
  );
  for (let attempt = 1; ; attempt++) {
    const { status, text } = await fetch(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}/${path}`, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `Bearer ${env.GITHUB_TOKEN}`,
        'content-type': 'application/json',
        'user-agent': 'framegate',
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch((error: Error) => ({ status: 0, text: messageOf(error.cause ?? error) }));
    if (status >= 200 && status < 300) return JSON.parse(text);
    const isPassing = status === 0 || status >= 500;
    // A POST that seems to have failed may have been carried out, and would then post twice.
    if (!isPassing || method === 'POST' || attempt === ATTEMPTS) {
      const remedy = isPassing ? 'Run the job again.' : "Check the job's `permissions`, and that issues are enabled.";
      throw new FramegateError(
        `GitHub's API failed on ${method} ${path}: ${status || ''} ${text.slice(0, 300)}\n${remedy}`,
      );
    }
    await delay(500 * attempt ** 2);
  }
}

/** Every page of a list. */
export async function list<Item extends z.ZodType>(path: string, item: Item, query: Record<string, string> = {}) {
  const items: z.output<Item>[] = [];
  for (let page = 1; items.length === (page - 1) * PAGE_SIZE; page++) {
    const search = new URLSearchParams({ ...query, per_page: String(PAGE_SIZE), page: String(page) });
    items.push(...validate(z.array(item), await request('GET', `${path}?${search}`), `GitHub's answer for ${path}`));
  }
  return items;
}
