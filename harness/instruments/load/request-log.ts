import { readFile } from 'node:fs/promises';
import { unescape as decodePath } from 'node:querystring';
import { group } from 'd3-array';
import type { CDPSession, HTTPRequest, Page } from 'puppeteer-core';
import { UNBIDDEN } from '../../browser/faults.js';
import { isReusable } from '../../model/exchange.js';
import type { Position } from '../../model/position.js';
import { QUESTION_PATH } from '../../model/question.js';
import type { Site } from '../../model/site.js';
import { textSize } from './text-size.js';

export interface Loaded {
  url: string;
  /** "script", "image", "fetch"… */
  type: string;
  bytes: number;
  /** Where it was asked for, innermost first. */
  stack: Position[];
}

/** The page that the harness puts around a script, and source maps. */
const NOT_THE_PAGES = /\/@generated\.html$|\.([cm]?[jt]s|css|wasm)\.map$/;
const TEXT = /^text\/(?!event-stream)|javascript|json|xml/;
/** A longer text may not fit in a string, so it counts as it is. */
const LONGEST_TEXT = 2 ** 28;

function isCounted(request: HTTPRequest): boolean {
  if (!/^https?:/.test(request.url()) || request.resourceType() === 'preflight') return false;
  const { pathname } = new URL(request.url());
  const isIcon = UNBIDDEN.test(pathname) && request.resourceType() === 'other';
  return !isIcon && !NOT_THE_PAGES.test(pathname) && !pathname.startsWith(QUESTION_PATH);
}

const isPrefetch = (request: HTTPRequest) =>
  request.resourceType() === 'prefetch' || /prefetch/.test(request.headers()['sec-purpose'] ?? '');
/** As `fetch` does with `cache: 'no-store'` or `'reload'`. */
const refusesCache = (request: HTTPRequest) => request.headers().pragma === 'no-cache';

function stackOf(request: HTTPRequest): Position[] {
  const { stack, url, lineNumber, columnNumber = 0 } = request.initiator() ?? {};
  const frames = stack?.callFrames ?? (url && lineNumber !== undefined ? [{ url, lineNumber, columnNumber }] : []);
  return frames
    .filter((frame) => !NOT_THE_PAGES.test(frame.url))
    .map((frame) => [frame.url, frame.lineNumber + 1, frame.columnNumber + 1]);
}

/** The requests of a page, its frames and its workers, from now until `close`. */
export class RequestLog {
  readonly #site: Site;
  readonly #requests: HTTPRequest[] = [];
  readonly #finished = new Set<HTTPRequest>();
  /** Decoded bytes so far, by the request's id. */
  readonly #received = new Map<string, number>();
  readonly #followed = new Set<CDPSession>();
  #isOpen = true;

  constructor(page: Page, site: Site) {
    this.#site = site;
    page.on('workercreated', ({ client }) => this.#follow(client));
    page.on('request', (request) => {
      this.#follow(request.client);
      if (this.#isOpen && isCounted(request) && !this.#isMoreOfMedia(request)) this.#requests.push(request);
    });
    page.on('requestfinished', (request) => this.#finished.add(request));
  }

  close(): void {
    this.#isOpen = false;
  }

  async read(): Promise<Loaded[]> {
    const loaded: Loaded[] = [];
    for (const request of this.#downloads()) {
      const bytes = await this.#sizeOf(request);
      loaded.push({ url: request.url(), type: request.resourceType(), bytes, stack: stackOf(request) });
    }
    return loaded;
  }

  /** The requests that a visitor's browser would download. It goes by headers, since what the cache does is a race. */
  #downloads(): HTTPRequest[] {
    const byFile = group(this.#requests, (request) =>
      request.method() === 'GET' ? `${request.url().replace(/#.*/, '')} ${request.headers().range}` : request,
    );
    const repeats = new Set<HTTPRequest>();
    for (const same of byFile.values()) {
      // The one that is left to count is the one whose size is best known.
      const rank = (request: HTTPRequest) =>
        4 * Number(!request.response()) +
        2 * Number(request.response()?.status() === 304) +
        Number(isPrefetch(request));
      const [kept, ...others] = same.toSorted((a, b) => rank(a) - rank(b));
      if (!kept) continue;
      const isCached = this.#isCacheable(kept);
      for (const each of others) if (isPrefetch(each) || (isCached && !refusesCache(each))) repeats.add(each);
    }
    return this.#requests.filter((request) => !repeats.has(request));
  }

  /** The harness's own replies stand for a static host's, and have no date. A recorded one says if it was not so. */
  #isCacheable(request: HTTPRequest): boolean {
    const response = request.response();
    const headers = response?.headers() ?? {};
    if ((response?.status() ?? 200) >= 400 || /no-store/i.test(headers['cache-control'] ?? '')) return false;
    const isOwn = this.#site.served !== undefined && new URL(request.url()).origin === new URL(this.#site.url).origin;
    return isOwn || !('date' in headers) || isReusable(headers);
  }

  #follow(client: CDPSession): void {
    if (this.#followed.has(client)) return;
    this.#followed.add(client);
    client.on('Network.dataReceived', ({ requestId, dataLength }) =>
      this.#received.set(requestId, (this.#received.get(requestId) ?? 0) + dataLength),
    );
  }

  /** A player asks for ranges on the real clock, so its file counts once, and whole. */
  #isMoreOfMedia(request: HTTPRequest): boolean {
    return request.resourceType() === 'media' && this.#requests.some((each) => each.url() === request.url());
  }

  /** It never depends on how far a body has come, since a page may leave one unread. */
  async #sizeOf(request: HTTPRequest): Promise<number> {
    const response = request.response();
    const status = response?.status() ?? 200;
    const isRedirect = status >= 300 && status < 400 && status !== 304;
    if (request.method() === 'HEAD' || isRedirect || (request.failure() && !response)) return 0;
    const headers = response?.headers() ?? {};
    const isEncoded = 'content-encoding' in headers;
    const whole = request.resourceType() === 'media' ? headers['content-range']?.split('/')[1] : undefined;
    const declared = isEncoded ? Number.NaN : Number(whole ?? headers['content-length']);
    // Puppeteer keeps the protocol's id, and leaves it out of its types.
    const received = this.#finished.has(request) ? this.#received.get(Reflect.get(request, 'id')) : undefined;
    const size = Number.isFinite(declared) ? declared : (received ?? 0);
    // The reply to a worker's own script may be reported late, or never.
    const isText = response ? TEXT.test(headers['content-type'] ?? '') : request.resourceType() === 'script';
    if (!isText || status === 206 || size > LONGEST_TEXT) return size;

    const { origin, pathname } = new URL(request.url());
    const isOwn = origin === new URL(this.#site.url).origin && !isEncoded;
    const served = isOwn ? this.#site.served?.get(decodePath(pathname)) : undefined;
    if (served && 'file' in served) return textSize(await readFile(served.file), { isOwnBundle: false });
    if (served) return textSize(Buffer.from(served.body), { isOwnBundle: request.resourceType() !== 'document' });
    // The browser drops the bodies that do not fit in its buffer.
    const body = this.#finished.has(request) ? await response?.content().catch(() => undefined) : undefined;
    return body ? textSize(body, { isOwnBundle: false }) : size;
  }
}
