// Every URL that is shown or stored gets its name here.
import { isPlainChoice, isSecretName, KNOWN_KEY, looksRandom, saysSecret, secretsInSegment } from './secret-shapes.js';
import { REDACTED, replacerOf, secretPattern, spellingsOf, splitUrl } from './url-secrets.js';

/** What is known to be secret stays so for the whole process, since any later text may repeat it. */
const known = { places: new Map<string, RegExp>(), values: new Set<string>(), hide: replacerOf([]), isStale: false };

/** Takes note of the config's `network.redact`. */
export function noteSecretPlaces(starts: readonly string[] = []): void {
  for (const start of starts) known.places.set(start, secretPattern(start));
}

export const hasSecretPlace = (url: string) => [...known.places.values()].some((place) => place.test(url));

/** Makes `hideSecrets` hide these wherever they stand. */
export function noteSecrets(secrets: readonly string[]): void {
  const before = known.values.size;
  for (const secret of secrets) known.values.add(secret);
  known.isStale ||= known.values.size > before;
}

export const knownSecrets = (): ReadonlySet<string> => known.values;

/** A URL, whole or relative, as it may be shown or stored. Its secrets are noted. */
export function urlName(address: string): string {
  const { around, secrets, login } = splitUrl(address, { places: [...known.places.values()], keepsChoices: true });
  noteSecrets([...login, ...secrets.map(({ value }) => value)].filter((value) => !value.startsWith(REDACTED)));
  return around.join(REDACTED);
}

/** The same without the page's own origin, whose port changes. */
export const urlNameFrom = (origin: string, address: string) =>
  urlName(address).slice(address.startsWith(`${origin}/`) ? origin.length : 0);

function hideKnown(text: string): string {
  if (known.isStale) {
    known.hide = replacerOf([...known.values].flatMap(spellingsOf));
    known.isStale = false;
  }
  const hidden = known.hide(text, () => REDACTED);
  // A long name or message may have been cut in the middle of one.
  return hidden.replace(/(?<![\w-])[\w-]{8,}(?=…|$)/gm, (end) => (isStartOfSecret(end) ? REDACTED : end));
}

const isStartOfSecret = (text: string) =>
  /\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(text) &&
  [...known.values].some((secret) => secret.startsWith(text) && (saysSecret(secret) || looksRandom(secret)));

/** It ends before the punctuation of the sentence around it, and before a line and column. */
const END = /(?:[^\s"'`<>\\]*?)(?=(?::\d+){0,2}[.,;:!?)\]}…]*(?:[\s"'`<>\\]|$))/.source;
export const URL_IN_TEXT = new RegExp(`\\b(?:http|ws)s?://${END}`, 'gi');
/** The query or fragment of a relative URL. In code, `${` begins no value. */
const PAIRS_IN_TEXT = new RegExp(`[?&#][\\w.%[\\]-]+=(?![$={])${END}`, 'g');
/** In a URL of any scheme, such as a database's. */
const LOGIN_IN_TEXT = /(?<=:\/\/)[^\s/@:]*:[^\s/]+@/g;
const PATH_IN_TEXT = /(?<![\w.:/@-])\.{0,2}\/[\w./@:~+=-]+/g;

/**
 * A text with the name of each URL in place of that URL, and without the secrets that are known. A relative path may be
 * a file's, so there only what says that it is a secret counts as one.
 */
export function hideSecrets(text: string): string {
  const inPath = (path: string) =>
    path.replace(/[\w-]{12,}(?=(\.\w)?)/g, (part, extension) =>
      saysSecret(part, { isFile: Boolean(extension) }) ? REDACTED : part,
    );
  const named = text
    .replace(URL_IN_TEXT, urlName)
    .replace(LOGIN_IN_TEXT, '')
    .replace(PAIRS_IN_TEXT, urlName)
    .replace(PATH_IN_TEXT, inPath);
  return hideKnown(named).replace(KNOWN_KEY, REDACTED);
}

/** The same for a line of code, where a secret may also be a string of its own. */
export function hideSecretsInCode(code: string): string {
  const inString = (whole: string, lead: string, name: string | undefined, text: string) => {
    const isSecret = name !== undefined && isSecretName(name) && !isPlainChoice(name, text) && /^\S{8,}$/.test(text);
    const isWord = /^[A-Z]?[a-z]+([A-Z_-][a-z]+)*$/.test(text) && !/passw|pwd|secret/i.test(name ?? '');
    if (isSecret && !isWord) return lead + REDACTED;
    return /^[\w./@:~+=-]+$/.test(text) ? lead + splitUrl(text).around.join(REDACTED) : whole;
  };
  return hideSecrets(code).replace(/((?:([\w$-]+)["']?\s*[:=]\s*)?["'`](?:Bearer )?)([^\s"'`]+)(?=["'`])/g, inString);
}

/** A name that was made of a URL with its secrets still in it, as it may be shown. Its parts are joined by `-`. */
export function hideSecretsInName(name: string): string {
  return hideKnown(name)
    .replace(KNOWN_KEY, REDACTED)
    .replace(/(\w+)=([^/]+?)(?=-\w+=[^=]|\/|$)/g, (pair, key: string, value: string) =>
      isSecretName(key) && !isPlainChoice(key, value) && !value.startsWith(REDACTED) ? `${key}=${REDACTED}` : pair,
    )
    .replace(/(?<=(\w*)[-=])\w{12,}/g, (part, before: string) =>
      secretsInSegment(part, before).length > 0 ? REDACTED : part,
    );
}

/** Ids are named when they are made, and the rest are figures, pictures and the harness's own words. */
const NOT_TEXT = new Set([
  'id',
  'scenario',
  'params',
  'picture',
  'png',
  'metrics',
  'series',
  'calls',
  'hash',
  'orphans',
]);

/** Hides the secrets in every text of a result, in place. */
export function hideSecretsIn(data: object, hidden = new Map<string, string>()): void {
  for (const [key, value] of Object.entries(data)) {
    if (NOT_TEXT.has(key) || value === null) continue;
    if (typeof value === 'object') hideSecretsIn(value, hidden);
    if (typeof value !== 'string') continue;
    const shown = hidden.get(value) ?? hideSecrets(value);
    hidden.set(value, shown);
    if (shown !== value) Reflect.set(data, key, shown);
  }
}
