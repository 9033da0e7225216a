import { STATUS_CODES } from 'node:http';
import type { CDPSession, Page, Protocol } from 'puppeteer-core';
import { FramegateError, messageOf } from '../../model/errors.js';
import { PAGE_ORIGIN, type Reply } from '../../model/exchange.js';
import type { Fault } from '../../model/fault.js';
import { LIMITS } from '../../model/limits.js';
import { type Login, loginRemedy, looksLikeLogin, withLogin } from '../../model/login.js';
import { urlName } from '../../model/url-names.js';
import { injectIntoWorker } from '../workers/injection.js';
import { followBrowserWorkers, leaveServiceWorkers } from './blocking.js';
import { foreignPatterns } from './foreign-patterns.js';
import type { Network } from './network.js';
import type { OutsideRequest } from './recordings.js';
import { restoreState } from './saved-state.js';

type Paused = Protocol.Fetch.RequestPausedEvent;

const REDIRECTS = [301, 302, 303, 307, 308];
const shown = (url: string) => urlName(url).slice(0, 300);
const byName = (headers: [string, string][]) =>
  Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value]));

/** A passing failure or a stream is not something to replay. */
const isLasting = (status: number, headers: Reply['headers']) =>
  status < 500 && ![304, 408, 429].includes(status) && !headers['content-type']?.startsWith('text/event-stream');

interface Listener {
  report(fault: Fault): void;
  note(text: string): void;
  /** Told of each request to another origin, and whether it is sent there or answered here. */
  leaves(url: string, isSent: boolean): void;
}

/** Puts a run's `Network` between one page, with its frames and workers, and every origin but its own, which gets the login. */
export class Interceptor {
  readonly #network: Network;
  readonly #origin: string;
  readonly #listener: Listener;
  readonly #login: Login | undefined;
  readonly #patterns: Protocol.Fetch.RequestPattern[];
  readonly #liveOrigins = new Set<string>();
  #followsBrowserWorkers = false;
  /** Where blocked sockets go. */
  #deadEnd: string | undefined;

  constructor(network: Network, origin: string, listener: Listener, login?: Login) {
    this.#network = network;
    this.#origin = origin;
    this.#listener = listener;
    this.#login = login;
    const hasHeaders = Object.keys(login?.headers ?? {}).length > 0;
    this.#patterns = (hasHeaders ? ['http*'] : foreignPatterns(origin)).map((urlPattern) => ({ urlPattern }));
  }

  /** Call it before the page loads. `client` is a session of the page. */
  async attach(page: Page, client: CDPSession): Promise<void> {
    // The first request shows Puppeteer's own session, to which the page's frames and workers attach.
    page.once('request', (request) => this.#follow(request.client));
    if (this.#login) await restoreState(page, this.#origin, this.#login);
    await Promise.all([this.#intercept(client), this.#followBrowserWorkers(page)]);
  }

  /** Shared and service workers are not recorded, so only what is blocked, and the login, apply there. */
  async #followBrowserWorkers(page: Page): Promise<void> {
    const blocker = await this.#network.socketBlocker();
    if (blocker === undefined && !this.#login) return;
    this.#followsBrowserWorkers = true;
    if (blocker !== undefined) this.#deadEnd = await this.#network.deadEnd();
    await followBrowserWorkers(page, (worker) => {
      if (blocker !== undefined) injectIntoWorker(worker, blocker, false);
      this.#intercept(worker, true).catch(() => {});
    });
  }

  #follow(session: CDPSession): void {
    session.on('Network.webSocketCreated', ({ url }) => this.#onWebSocket(url));
    // Puppeteer sets up a new session as soon as this has returned.
    if (this.#followsBrowserWorkers) queueMicrotask(() => leaveServiceWorkers(session).catch(() => {}));
    session.on('sessionattached', (child) => {
      this.#follow(child);
      // A frame in another process needs this before it starts. A worker refuses it, and is covered by its frame.
      this.#intercept(child).catch(() => {});
    });
  }

  #intercept(session: CDPSession, isBrowserWorker = false): Promise<unknown> {
    session.on('Fetch.requestPaused', (paused) => {
      const isReply = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
      (isReply ? this.#onReply(session, paused) : this.#onRequest(session, paused, isBrowserWorker)).catch((error) => {
        // Any other error means that the page has cancelled the request, or gone.
        const isFault = error instanceof FramegateError;
        if (isFault)
          this.#listener.report({
            text: `${shown(paused.request.url)} was not loaded.`,
            remedy: messageOf(error),
          });
        const errorReason = isFault ? 'Aborted' : 'Failed';
        session.send('Fetch.failRequest', { requestId: paused.requestId, errorReason }).catch(() => {});
      });
    });
    return session.send('Fetch.enable', { patterns: this.#patterns });
  }

  #describe({ request: { method, url, headers, postDataEntries = [] } }: Paused): OutsideRequest {
    const body = Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
    return { method, url, headers: byName(Object.entries(headers)), body, pageOrigin: this.#origin };
  }

  async #onRequest(session: CDPSession, paused: Paused, isBrowserWorker: boolean): Promise<unknown> {
    const { requestId, resourceType } = paused;
    const request = this.#describe(paused);
    const { origin } = new URL(request.url);
    const isBlocked = this.#network.blocked.some((prefix) => request.url.startsWith(prefix));
    if (origin === this.#origin || (isBrowserWorker && !isBlocked))
      return session.send('Fetch.continueRequest', { requestId, headers: this.#headersFor(request) });
    const reply = await this.#network.answer(request, resourceType);
    this.#listener.leaves(request.url, !reply && this.#network.mode !== 'refuse');
    if (reply) return this.#fulfil(session, paused, reply);
    const { mode } = this.#network;
    if (mode === 'refuse') {
      if (resourceType === 'Document' && looksLikeLogin(request.url, this.#origin))
        throw new FramegateError(`It is a login screen, on another origin. ${loginRemedy(this.#login)}`);
      throw new FramegateError(
        `It is on another origin and has no recorded reply, so under --ci it is not sent. Run with --record and commit baselines/network/, or map or block it under \`network\` in the config.`,
      );
    }
    if (mode === 'live' && !this.#liveOrigins.has(origin)) {
      this.#liveOrigins.add(origin);
      this.#listener.note(`It loads from ${origin}, which is an error under --ci. Save the replies with --record.`);
    }
    return session.send('Fetch.continueRequest', {
      requestId,
      headers: this.#headersFor(request),
      interceptResponse: mode === 'record',
    });
  }

  /**
   * Undefined leaves a request's headers as they are. New ones last for one hop, so each redirect is decided by itself. A
   * browser sends a host's cookies to all its ports, so the login's are taken out for any other origin.
   */
  #headersFor({ url, headers }: OutsideRequest): Protocol.Fetch.HeaderEntry[] | undefined {
    if (!this.#login) return undefined;
    const entries = (all: Record<string, string>) => Object.entries(all).map(([name, value]) => ({ name, value }));
    const { origin, hostname } = new URL(url);
    if (origin === this.#origin) return entries(withLogin(headers, this.#login.headers));
    if (hostname !== new URL(this.#origin).hostname || !headers.cookie) return undefined;
    const { cookies } = this.#login;
    const others = headers.cookie
      .split('; ')
      .filter((each) => !cookies.some(({ name }) => each.startsWith(`${name}=`)));
    return entries({ ...headers, cookie: others.join('; ') });
  }

  async #onReply(session: CDPSession, paused: Paused): Promise<unknown> {
    const { requestId, responseStatusCode: status, responseHeaders = [] } = paused;
    const headers = byName(responseHeaders.map(({ name, value }) => [name, value]));
    if (status === undefined || !isLasting(status, headers))
      return session.send('Fetch.continueRequest', { requestId });
    const request = this.#describe(paused);
    const hasBody = request.method !== 'HEAD' && !(REDIRECTS.includes(status) && 'location' in headers);
    const checkSize = (bytes: number) => {
      if (!hasBody || !(bytes > LIMITS.replyBytes)) return;
      throw new FramegateError(
        `Its reply is over the limit of ${LIMITS.replyBytes / 2 ** 20} MiB. Load it from the page's own origin, or in ranges.`,
      );
    };
    checkSize(Number(headers['content-length']));
    const got = hasBody ? await session.send('Fetch.getResponseBody', { requestId }) : undefined;
    const body = Buffer.from(got?.body ?? '', got?.base64Encoded ? 'base64' : 'utf8');
    checkSize(body.length);
    // The page gets what later runs will get, so that the run that records counts as they do.
    return this.#fulfil(session, paused, this.#network.recordings.add(request, { status, headers, body }));
  }

  #fulfil(session: CDPSession, paused: Paused, { status, headers, body }: Reply): Promise<unknown> {
    const { method, headers: asked } = this.#describe(paused);
    const responseHeaders = Object.entries({ 'content-length': String(body.length), ...headers }).map(
      ([name, value]) => ({ name, value: value === PAGE_ORIGIN ? (asked.origin ?? this.#origin) : value }),
    );
    return session.send('Fetch.fulfillRequest', {
      requestId: paused.requestId,
      responseCode: status,
      responsePhrase: STATUS_CODES[status] ?? 'Unknown',
      responseHeaders,
      body: method === 'HEAD' ? '' : body.toString('base64'),
    });
  }

  #onWebSocket(url: string): void {
    const name = shown(url);
    if ([new URL(this.#origin).host, this.#deadEnd].includes(new URL(url).host)) return;
    const text = `It opens a WebSocket to ${name}, which cannot be recorded`;
    const remedy = 'If the page can do without it, add it to `network.block` in the config.';
    if (this.#network.mode === 'refuse') this.#listener.report({ text: `${text} and is refused under --ci.`, remedy });
    else this.#listener.note(`${text} and is an error under --ci. ${remedy}`);
  }
}
