// Finds the secrets in a URL. It works on the text, so that a relative or cut URL will do, and keeps its spelling.
import { isPlainChoice, isSecretName, KNOWN_KEY, saysSecret, secretsInSegment } from './secret-shapes.js';

/** What stands where a secret was. */
export const REDACTED = 'REDACTED';
/** In a recording it may carry a mark that tells it from others, or padding. */
const PLACEHOLDER = /REDACTED(?:-[A-Za-z\d]{7}(?![A-Za-z\d]))?_*/g;
/** Characters for private use, which stand around the index of a secret that has been found. */
const FOUND = /\uE000(\d+)\uE001/g;

export interface Secret {
  /** As the URL spells it. */
  value: string;
  /** What says that it is one: `network.redact`, its name or its form, or only its randomness, which an id has too. */
  by: 'config' | 'name' | 'chance';
}

export interface SplitUrl {
  /** The text before each secret, and after the last. It has no `user:password@`. */
  around: string[];
  secrets: Secret[];
  login: string[];
}

/** The start of a URL from `network.redact`, with a group for each `*`. */
export function secretPattern(start: string): RegExp {
  const parts = new URL(start).href.split(/\*+/).map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^(${parts.join(')([^/?&#]+)(')})`);
}

/** Unlike `decodeURIComponent`, it takes any text. */
export const decoded = (text: string) => new URLSearchParams(`=${text.replaceAll('&', '%26')}`).get('') ?? '';

class Finder {
  readonly found: Secret[] = [];

  constructor(private readonly keepsChoices: boolean) {}

  take(value: string, by: Secret['by'] = 'name'): string {
    return value.includes('\uE000') ? value : `\uE000${this.found.push({ value, by }) - 1}\uE001`;
  }

  /** A path with its query and fragment. A fragment may be a path and a query again, or a list of pairs. */
  inReference(text: string): string {
    return text.replace(/[^#]+/g, (part) => {
      const [, path = '', query = ''] = /^([^?&]*)(.*)$/s.exec(part) ?? [];
      const isPairs = /^[\w-]+=/.test(path);
      return (
        (isPairs ? this.#inPair(path) : this.#inPath(path)) +
        query.replace(/(?<=^\?|&)[^&]+/g, (pair) => this.#inPair(pair))
      );
    });
  }

  #inPath(path: string): string {
    const inSegment = (segment: string, before: string) =>
      /\w=[^=]/.test(segment)
        ? segment.replace(/[^;,~]+/g, (pair) => this.#inPair(pair))
        : this.#inSegment(segment, before);
    return path
      .split('/')
      .map((segment, index, all) => inSegment(segment, all[index - 1] ?? ''))
      .join('/');
  }

  #inSegment(segment: string, before: string): string {
    const hide = (rest: string, each: string) =>
      rest.replace(each, this.take(each, saysSecret(each) || each.match(KNOWN_KEY) ? 'name' : 'chance'));
    return secretsInSegment(segment, before).reduce(hide, segment);
  }

  #inPair(pair: string): string {
    const [, written, value = ''] = /^([^=]*)=(?!=?$)(.*)$/s.exec(pair) ?? [];
    if (written === undefined) return this.#inSegment(pair, '');
    const name = decoded(written);
    const isNamed = isSecretName(name) && !(this.keepsChoices && isPlainChoice(name, value));
    if (isNamed || value.search(KNOWN_KEY) === 0) return `${written}=${this.take(value)}`;
    if (!/[/?]|%(2F|3F|3D)/i.test(value)) return `${written}=${this.#inSegment(value, name)}`;
    // One URL within another, as a viewer's `?model=` has.
    const { secrets, login } = splitUrl(decoded(value), { keepsChoices: this.keepsChoices });
    const inner = [...login, ...secrets.map((each) => each.value)].filter((each) => !each.includes('\uE000'));
    const hide = (rest: string, each: string) => {
      const spelling = rest.includes(each) ? each : encodeURIComponent(each);
      const at = rest.lastIndexOf(spelling);
      return at < 0 ? rest : rest.slice(0, at) + this.take(spelling) + rest.slice(at + spelling.length);
    };
    return `${written}=${inner.reduce(hide, value)}`;
  }
}

/**
 * `places` are from `secretPattern`. With `keepsChoices`, a plain word under a name such as `key` is no secret. A
 * placeholder counts as one, so that a URL splits alike before and after its secrets are taken out.
 */
export function splitUrl(
  address: string,
  { places = [], keepsChoices = false }: { places?: readonly RegExp[]; keepsChoices?: boolean } = {},
): SplitUrl {
  const finder = new Finder(keepsChoices);
  const [, scheme = '', login = '', host = '', rest = ''] =
    /^(?:((?:[\w+.-]+:)*\/\/)(?:([^/?#]*)@)?([^/?#]*))?(.*)$/s.exec(address.replace(/[\uE000\uE001]/g, '')) ?? [];
  const origin = scheme + host;
  let text = origin + rest;
  for (const place of places) {
    const [start = '', ...parts] = place.exec(text) ?? [];
    text =
      parts.map((part, index) => (index % 2 ? finder.take(part, 'config') : part)).join('') + text.slice(start.length);
  }
  const marked = text.slice(origin.length).replace(PLACEHOLDER, (each) => finder.take(each));
  const pieces = (origin + finder.inReference(marked)).split(FOUND);
  return {
    around: pieces.filter((_, index) => index % 2 === 0),
    secrets: pieces.flatMap((piece, index) => (index % 2 ? (finder.found[Number(piece)] ?? []) : [])),
    login: login.split(/:(.*)/s).filter(Boolean),
  };
}

/** The values in a request's or a reply's headers that are credentials. */
export function secretsInHeaders(headers: Iterable<readonly [name: string, value: string]>): string[] {
  return [...headers].flatMap(([name, value]) => {
    if (!isSecretName(name)) return [];
    if (!/cookie/i.test(name)) return [value.replace(/^\w+ /, '')];
    const cookies = value.split(';', /^set-/i.test(name) ? 1 : undefined);
    return cookies.map((cookie) => cookie.slice(cookie.indexOf('=') + 1));
  });
}

/** A short value, a word or a number may stand in any text by chance. */
const isDistinctive = (secret: string) =>
  !secret.startsWith(REDACTED) && (secret.length >= 16 || (secret.length >= 8 && !/^([a-z]+|\d+)$/.test(secret)));

/** How other texts may spell a secret, if it can be told from them. */
export const spellingsOf = (secret: string): string[] =>
  [...new Set([secret, decoded(secret), encodeURIComponent(decoded(secret))])].filter(isDistinctive);

/** What replaces any of the secrets in a text, the longest first. One may be too long for a regular expression. */
export function replacerOf(secrets: Iterable<string>): (text: string, shown: (secret: string) => string) => string {
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  return (text, shown) => longestFirst.reduce((rest, secret) => rest.replaceAll(secret, shown), text);
}
