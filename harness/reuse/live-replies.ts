// What servers other than framegate's sent to a page, and whether they would send it again.
import type { HTTPResponse } from 'puppeteer-core';
import type { Tab } from '../browser/tab.js';
import { QUESTION_PATH } from '../model/question.js';
import type { Site } from '../model/site.js';
import { digest } from '../system/digests.js';

export interface LiveReply {
  /** Empty for the page itself, whose address may hold a secret and is known anyway. A path on its own origin. */
  url: string;
  accept?: string;
  range?: string;
  isCrossOrigin: boolean;
  digest: string;
}

/** They differ between two equal replies, or say only how one travelled. A page may act on any other. */
const PASSING = [
  /^(date|age|connection|keep-alive|vary|(transfer|content)-encoding|content-length|via|server-timing|report-to|nel|alt-svc)$/,
  /^(cf|x-(amz|fastly|github|goog|vercel|azure))-/,
  /^x-(.*(request|trace)-id|(proxy-)?cache(-hits|-status)?|served-by|timer|runtime|response-time)$/,
];
/** Whether a reply has one decides whether a browser may keep it. Its value changes with a mere rebuild. */
const VALIDATOR = /^(etag|last-modified|expires)$/;
/** What a browser sends by itself. Any other header may choose the reply, or be a credential. */
const USUAL =
  /^(:.*|accept(-.*)?|range|origin|referer|user-agent|sec-.*|upgrade-insecure-requests|host|connection|cache-control|pragma|priority|if-.*)$/;
const PATIENCE_MS = 10_000;

function digestReply(status: number, headers: [string, string][], body: Uint8Array, origin: string): string {
  const lasting = headers
    .filter(([name]) => !PASSING.some((pattern) => pattern.test(name)))
    .map((header) => (VALIDATOR.test(header[0]) ? header[0] : header.join().replaceAll(origin, '')));
  // A server may write its own address into a page, and its port changes.
  const portless = Buffer.from(body).includes(origin)
    ? Buffer.from(body).toString('latin1').replaceAll(origin, '\0')
    : body;
  return digest([status, ...lasting.sort(), digest(portless)].join('\n'));
}

const isRedirect = (status: number) => [301, 302, 303, 307, 308].includes(status);
const withoutFragment = (url: string) => url.replace(/#.*/s, '');

/** Undefined for a request that is not safe to send again, or whose reply may be personal. */
async function describe(response: HTTPResponse, site: Site): Promise<LiveReply | undefined> {
  const request = response.request();
  const { accept, range, origin } = request.headers();
  const isPlain = request.method() === 'GET' && Object.keys(request.headers()).every((name) => USUAL.test(name));
  // The address of a page with a login would let a reader of the cache test guesses of the password.
  if (!isPlain || 'set-cookie' in response.headers() || new URL(site.url).password) return undefined;
  const body = isRedirect(response.status()) ? new Uint8Array() : await response.content();
  const [url, own] = [withoutFragment(response.url()), new URL(site.url).origin];
  return {
    url: url === withoutFragment(site.url) ? '' : url.slice(url.startsWith(`${own}/`) ? own.length : 0),
    accept,
    range,
    isCrossOrigin: origin !== undefined,
    digest: digestReply(response.status(), Object.entries(response.headers()), body, own),
  };
}

/** Call it before the page loads. The result gives undefined if any request to a live server cannot be checked later. */
export function watchLiveReplies({ page, loads }: Tab, site: Site): () => LiveReply[] | undefined {
  const own = `${new URL(site.url).origin}/`;
  const isLive = (url: string) =>
    url.startsWith(own) ? !site.answers && !url.includes(QUESTION_PATH) : loads.live.has(url);
  const asked = new Set<string>();
  // A body that has not ended when the tab closes is never reported, so none is waited for.
  const replies: (LiveReply | undefined)[] = [];
  const answered = new Set<string>();
  page.on('request', (request) => asked.add(withoutFragment(request.url())));
  page.on('response', (response) => {
    const url = withoutFragment(response.url());
    if (!isLive(url) || (response.fromCache() && answered.has(url))) return;
    answered.add(url);
    const index = replies.push(undefined) - 1;
    describe(response, site).then(
      (reply) => replies.splice(index, 1, reply),
      () => {},
    );
  });
  return () => {
    const isWhole = [...asked, ...loads.live].filter(isLive).every((url) => answered.has(url));
    return isWhole && replies.every((reply) => reply !== undefined) ? replies : undefined;
  };
}

async function askAgain({ url, accept, range, isCrossOrigin }: LiveReply, site: Site): Promise<string> {
  const { origin } = new URL(site.url);
  const headers = { ...(accept && { accept }), ...(range && { range }), ...(isCrossOrigin && { origin }) };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(url.startsWith('/') ? origin + url : url || site.url, {
    headers,
    redirect: 'manual',
    signal,
  });
  const bytes = new Uint8Array(await response.arrayBuffer());
  return digestReply(
    response.status,
    [...response.headers],
    isRedirect(response.status) ? new Uint8Array() : bytes,
    origin,
  );
}

/** Tells whether the servers would send a list of replies again. A request that several lists share is sent once. */
export function liveCheck(site: Site): (replies: readonly LiveReply[]) => Promise<boolean> {
  const asked = new Map<string, Promise<string>>();
  return async (replies) => {
    for (const [index, reply] of replies.entries()) {
      // A server may answer a repeated request differently.
      const key = JSON.stringify([index, { ...reply, digest: undefined }]);
      if (!asked.has(key)) asked.set(key, askAgain(reply, site));
      if ((await asked.get(key)) !== reply.digest) return false;
    }
    return true;
  };
}
