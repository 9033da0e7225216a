import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { group } from 'd3-array';
import { isSecretName, scrubberOf, secretsInHeaders, withoutCredentials } from '../../model/credentials.js';
import { type Exchange, keyOf, PAGE_ORIGIN, type Reply, type RequestKey, resourceOf } from '../../model/exchange.js';
import { cutRange } from './ranges.js';
import { readRecording, recordingPath, updateRecording } from './recording-file.js';

/** A request to another host, as the page made it. */
export interface OutsideRequest {
  method: string;
  url: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  body: Buffer;
  /** The origin of the page that is measured. */
  pageOrigin: string;
}

/** The headers that change what a page can do with a reply. The rest are private, or differ every time. */
const KEPT =
  /^(content-(type|range|disposition)|accept-ranges|location|access-control-(allow-(origin|credentials)|expose-headers)|cross-origin-(resource|embedder)-policy|timing-allow-origin)$/;
const NEVER_KEPT = /^(date|age|expires|cache-control|(content|transfer)-encoding|content-length)$|(request|trace)-id/;

const hash = (data: string | Buffer) => createHash('sha256').update(data).digest('hex').slice(0, 12);

function identify({ method, url: address, headers, body, pageOrigin }: OutsideRequest, patterns: readonly RegExp[]) {
  const portable = (text: string) =>
    text.replaceAll(pageOrigin, PAGE_ORIGIN).replaceAll(encodeURIComponent(pageOrigin), PAGE_ORIGIN);
  const { url, secrets } = withoutCredentials(address, patterns);
  const { origin, pathname, search } = new URL(url);
  const sent = body.length > 0 ? hash(portable(body.toString('latin1'))) : undefined;
  const key: RequestKey = { method, url: origin + portable(pathname + search), range: headers.range, sent };
  return { key, secrets, variant: hash(secrets.join('&')) };
}

function keptHeaders({ headers }: Reply, request: OutsideRequest): Reply['headers'] {
  const exposed = (headers['access-control-expose-headers'] ?? '').toLowerCase().split(/\s*,\s*/);
  const isExposed = (name: string) => exposed.includes(name) || (exposed.includes('*') && name === 'etag');
  const isKept = (name: string) =>
    KEPT.test(name) ||
    (name === 'content-length' && request.method === 'HEAD') ||
    (isExposed(name) && !isSecretName(name) && !NEVER_KEPT.test(name));
  const kept = Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)));
  if ([request.pageOrigin, request.headers.origin ?? 'null'].includes(kept['access-control-allow-origin'] ?? '')) {
    kept['access-control-allow-origin'] = PAGE_ORIGIN;
  }
  if (kept.location !== undefined) kept.location = new URL(kept.location, request.url).href;
  return kept;
}

function pick(exchanges: Exchange[], { range }: RequestKey, variant: string): Reply | undefined {
  const fitting = exchanges.filter((each) => (each.variant ?? variant) === variant);
  return (
    fitting.find((each) => each.range === range) ??
    fitting.map((each) => cutRange(each, range)).find(Boolean) ??
    fitting.find((each) => each.range === undefined)
  );
}

function redact(exchange: Exchange, scrub: (text: string) => string, patterns: readonly RegExp[]): Exchange {
  const { status, body } = exchange;
  const headers = Object.entries(exchange.headers).map(([name, value]) => [
    name,
    name === 'location' ? withoutCredentials(value, patterns).url : scrub(value),
  ]);
  // The length of a part or of a binary file must not change.
  const isText = status !== 206 && isUtf8(body) && !body.includes(0);
  return { ...exchange, headers: Object.fromEntries(headers), body: isText ? Buffer.from(scrub(String(body))) : body };
}

const isSameReply = (a: Reply, b: Reply) =>
  a.status === b.status && a.headers.location === b.headers.location && a.body.equals(b.body);

/** The replies of other hosts: those on disk, and those that this run has recorded. */
export class Recordings {
  readonly #root: string;
  readonly #patterns: readonly RegExp[];
  readonly #stored = new Map<string, Promise<Map<string, Exchange[]>>>();
  /** By resource. They keep their credentials until they are saved, since the page needs those to ask for more. */
  readonly #fresh = new Map<string, Exchange[]>();
  readonly #secrets = new Set<string>();

  constructor(root: string, patterns: readonly RegExp[]) {
    this.#patterns = patterns;
    this.#root = root;
  }

  /** Rejects when the host's file is damaged. */
  async findStored(request: OutsideRequest): Promise<Reply | undefined> {
    const { key, variant } = identify(request, this.#patterns);
    const path = recordingPath(this.#root, request.url);
    const stored = this.#stored.get(path) ?? readRecording(path).then((all) => group(all, resourceOf));
    this.#stored.set(path, stored);
    return pick((await stored).get(resourceOf(key)) ?? [], key, variant);
  }

  findFresh(request: OutsideRequest): Reply | undefined {
    const { key, variant } = identify(request, this.#patterns);
    return pick(this.#fresh.get(resourceOf(key)) ?? [], key, variant);
  }

  /** Keeps a live reply, and returns it as it will be replayed. Of two replies to one request the first stands. */
  add(request: OutsideRequest, live: Reply): Reply {
    const { key, secrets, variant } = identify(request, this.#patterns);
    const headers = keptHeaders(live, request);
    const inHeaders = secretsInHeaders([...Object.entries(request.headers), ...Object.entries(live.headers)]);
    for (const secret of [...secrets, ...inHeaders]) this.#secrets.add(secret);
    const range = [206, 416].includes(live.status) ? key.range : undefined;
    const known = this.#fresh.get(resourceOf(key)) ?? [];
    const first = known.find((each) => each.range === range && each.variant === variant);
    const exchange = first ?? { ...key, range, variant, ...live, headers };
    if (!first) this.#fresh.set(resourceOf(key), [...known, exchange]);
    return exchange;
  }

  /** Writes what was recorded, without credentials, and resolves to the number of replies. */
  async save(): Promise<number> {
    const scrub = scrubberOf(this.#secrets);
    const redacted = [...this.#fresh.values()].flat().map((each) => redact(each, scrub, this.#patterns));
    const exchanges = [...group(redacted, keyOf).values()].flatMap(([first, ...others]) => {
      if (!first) return [];
      return others.every((each) => isSameReply(each, first)) ? [{ ...first, variant: undefined }] : [first, ...others];
    });
    const files = group(exchanges, ({ url }) => recordingPath(this.#root, url));
    const holdsSecret = ({ url }: Exchange) => withoutCredentials(url, this.#patterns).secrets.length > 0;
    // One host's file that cannot be written does not cost the others theirs.
    const writes = [...files].map(([path, fresh]) => updateRecording(path, fresh, holdsSecret));
    await Promise.allSettled(writes);
    await Promise.all(writes);
    return exchanges.length;
  }
}
