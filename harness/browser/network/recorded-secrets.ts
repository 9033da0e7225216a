// A recording holds a placeholder for each secret. Where the value may choose the reply, as an id does, the placeholder
// carries a mark: a short hash of that value.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { greatest, group } from 'd3-array';
import { type Exchange, keyOf, type Reply, type RequestKey, resourceOf } from '../../model/exchange.js';
import { KNOWN_KEY } from '../../model/secret-shapes.js';
import { URL_IN_TEXT } from '../../model/url-names.js';
import { decoded, REDACTED, replacerOf, type Secret, spellingsOf, splitUrl } from '../../model/url-secrets.js';

/** A source map, or other text, within a reply. */
const EMBEDDED_TEXT = /(data:(?:application\/(?:json|javascript)|text\/)[\w;=-]*;base64,)([A-Za-z\d+/=]+)/g;

const sha256 = (text: string) => createHash('sha256').update(text);
const isPlaceholder = (value: string) => value.startsWith(REDACTED);

/** A placeholder stands for itself. */
function marked(value: string): string {
  if (isPlaceholder(value)) return value.replace(/_+$/, '');
  return `${REDACTED}-${sha256(decoded(value)).digest('base64').replace(/\W/g, '').slice(0, 7)}`;
}

const isSameReply = (a: Reply, b: Reply) =>
  a.status === b.status && a.headers.location === b.headers.location && a.body.equals(b.body);
const isText = ({ status, body }: Reply) => status !== 206 && isUtf8(body) && !body.includes(0);

/** Replaces each secret with its placeholder in a reply, as when a map's style repeats the key that it was asked for with. */
function scrubber(placeholders: ReadonlyMap<string, string>) {
  const spelled = new Map(
    [...placeholders].flatMap(([value, shown]) => spellingsOf(value).map((each) => [each, shown])),
  );
  const hide = replacerOf(spelled.keys());
  const inText = (text: string): string =>
    hide(
      text.replace(EMBEDDED_TEXT, (whole, lead: string, base64: string) => {
        const before = Buffer.from(base64, 'base64').toString('latin1');
        const after = inText(before);
        return after === before ? whole : lead + Buffer.from(after, 'latin1').toString('base64');
      }),
      (secret) => spelled.get(secret) ?? REDACTED,
    );
  // The length of a part or of a binary file must not change.
  const padded = (secret: string) =>
    (spelled.get(secret) ?? REDACTED).padEnd(secret.length, '_').slice(0, secret.length);
  const inBody = (reply: Reply) =>
    isText(reply)
      ? Buffer.from(inText(String(reply.body)))
      : Buffer.from(hide(reply.body.toString('latin1'), padded), 'latin1');
  return { inText, inBody };
}

/** Takes the secrets out of recorded exchanges, and finds those again whatever the secrets have become. */
export class RecordedSecrets {
  constructor(private readonly places: readonly RegExp[]) {}

  #split(url: string) {
    return splitUrl(url, { places: this.places });
  }

  #rewrite(url: string, placeholderOf: (secret: Secret, index: number) => string): string {
    const { around, secrets } = this.#split(url);
    return around.map((text, index) => text + (secrets[index] ? placeholderOf(secrets[index], index) : '')).join('');
  }

  /** The same for all ranges of a thing, and all values of its secrets. */
  resourceOf(key: RequestKey): string {
    return resourceOf({ ...key, url: this.#rewrite(key.url, () => REDACTED) });
  }

  holdsSecret({ url }: RequestKey): boolean {
    return this.#split(url).secrets.some(({ value }) => !isPlaceholder(value));
  }

  /** Of the stored exchanges of one resource, those whose marks fit `url` best, unless two different ones fit alike. */
  closest(stored: Exchange[], url: string, asSent: string): { fitting: Exchange[]; isGuess: boolean } {
    const asked = this.#split(url).secrets;
    const wanted = asked.map(({ value }) => marked(value));
    const candidates = [...group(stored, (each) => each.url)].flatMap(([address, same]) => {
      const held = this.#split(address).secrets;
      const fitting = same.filter(({ variant }) => variant === undefined || variant === variantOf(asSent, asked, held));
      const marks = held.map(({ value }) => marked(value));
      const missed = asked.filter((_, index) => marks[index] !== REDACTED && marks[index] !== wanted[index]);
      // A mark that the page has read in a reply is never a new token.
      const isOther = missed.some(({ value }) => value.startsWith(`${REDACTED}-`));
      const score =
        marks.filter((mark, index) => mark !== REDACTED && mark === wanted[index]).length - missed.length / 100;
      return isOther || fitting.length === 0
        ? []
        : [{ fitting, score, isGuess: missed.some(({ by }) => by === 'chance') }];
    });
    const best = greatest(candidates, ({ score }) => score);
    const rivals = candidates.filter(({ score }) => score === best?.score).flatMap(({ fitting }) => fitting);
    const agrees = (rival: Exchange) => best?.fitting.some((each) => isSameReply(each, rival));
    return best && rivals.every(agrees) ? best : { fitting: [], isGuess: false };
  }

  /** Whether a stored exchange answers what one of `fresh` does. The others stay: an older revision may ask for them. */
  replacedBy(fresh: Exchange[]): (stored: Exchange) => boolean {
    const keyFor = (each: Exchange) => `${this.resourceOf(each)} ${each.range}`;
    const byKey = group(fresh, keyFor);
    const hasSameIds = (each: Exchange, stored: Exchange) => {
      const held = this.#split(stored.url).secrets.map(({ value }) => marked(value));
      const fits = ({ value, by }: Secret, index: number) =>
        by !== 'chance' || [REDACTED, marked(value)].includes(held[index] ?? '');
      return this.#split(each.url).secrets.every(fits);
    };
    return (stored) =>
      byKey.get(keyFor(stored))?.some((each) => hasSameIds(each, stored) || isSameReply(each, stored)) ?? false;
  }

  /** The exchanges as they are stored. `others` are further secrets that a reply may repeat. */
  hide(exchanges: Exchange[], others: readonly string[]): Exchange[] {
    const secretsOf = ({ url }: Exchange) => this.#split(url).secrets;
    const found = [...exchanges.flatMap((each) => this.#inReply(each)), ...exchanges.flatMap(secretsOf)];
    const placeholders = new Map(others.map((value) => [value, REDACTED]));
    for (const { value, by } of found) placeholders.set(value, by === 'chance' ? marked(value) : REDACTED);

    const plain = scrubber(placeholders);
    const choosing = new Map<Exchange, Set<number>>();
    for (const [first, ...rest] of group(exchanges, (each) => `${this.resourceOf(each)} ${each.range}`).values()) {
      const scrubbed = (each: Exchange) => this.#redact(each, plain, placeholders);
      if (!first || rest.every((each) => isSameReply(scrubbed(each), scrubbed(first)))) continue;
      const all = [first, ...rest].map((each) => secretsOf(each).map(({ value }) => value));
      const differing = new Set(
        [...(all[0] ?? []).keys()].filter((at) => all.some((each) => each[at] !== all[0]?.[at])),
      );
      for (const each of [first, ...rest]) choosing.set(each, differing);
    }
    for (const [each, indices] of choosing)
      for (const [index, { value }] of secretsOf(each).entries())
        if (indices.has(index)) placeholders.set(value, marked(value));

    const scrub = scrubber(placeholders);
    const hidden = exchanges.map((each) => {
      // A `variant` covers just the placeholders that have no mark.
      const placeholderOf = ({ value, by }: Secret, index: number) =>
        isPlaceholder(value) || by === 'chance' || each.variant || choosing.get(each)?.has(index)
          ? marked(value)
          : REDACTED;
      return { ...this.#redact(each, scrub, placeholders), url: this.#rewrite(each.url, placeholderOf) };
    });
    return [...group(hidden, (each) => `${keyOf(each)} ${each.variant}`).values()].flatMap((same) => same.slice(0, 1));
  }

  /** Those of the URLs that a reply names, which the page need not have asked for. Code and templates hold none. */
  #inReply(reply: Reply): Secret[] {
    const text = isText(reply) ? String(reply.body) : '';
    const links = [text.match(URL_IN_TEXT), text.match(/(?<=sourceMappingURL=)(?!data:)\S+/g), reply.headers.location];
    return links
      .flatMap((each) => each ?? [])
      .flatMap((link) => {
        const { secrets, login } = this.#split(link);
        return [...secrets, ...login.slice(1).map((value): Secret => ({ value, by: 'name' }))];
      })
      .filter(
        ({ value }) => /^[\w.%~+/=:-]{12,}$/.test(value) && (/\d|[A-Z]{3}[a-z]/.test(value) || value.match(KNOWN_KEY)),
      );
  }

  #redact(exchange: Exchange, scrub: ReturnType<typeof scrubber>, placeholders: ReadonlyMap<string, string>): Exchange {
    const inLocation = ({ value }: Secret) => (isPlaceholder(value) ? value : (placeholders.get(value) ?? REDACTED));
    const headers = Object.entries(exchange.headers).map(([name, value]) => [
      name,
      name === 'location' ? this.#rewrite(value, inLocation) : scrub.inText(value),
    ]);
    return { ...exchange, headers: Object.fromEntries(headers), body: scrub.inBody(exchange) };
  }
}

/** An exchange's `variant`, which covers the login and the values that its URL lacks. */
function variantOf(asSent: string, asked: Secret[], held: Secret[]): string {
  const { username, password } = new URL(asSent);
  const lacked = asked.filter((_, index) => held[index]?.value === REDACTED);
  const inOrder = [...lacked.filter(({ by }) => by !== 'config'), ...lacked.filter(({ by }) => by === 'config')];
  const values = [username, password, ...inOrder.flatMap(({ value }) => [value, decoded(value)])];
  const parts = [...new Set(values)].filter((value) => value !== '' && value !== REDACTED);
  return sha256(parts.join('&')).digest('hex').slice(0, 12);
}
