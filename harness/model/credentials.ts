/** What stands where a credential was. */
export const REDACTED = 'REDACTED';

const SECRET_PART = /token|secret|passw|credential|signature|api.?key|access.?key|session|cookie|authori[sz]/i;
/** Short names count only as whole words: `key` and `subscriptionKey`, but not `keyframe`. */
const SECRET_WORD = /(^|-)(key|sig|auth|jwt|pwd|pass|hmac|sku|appid|app-id|app-code|client-id)$/;
/** The other parts of a signed URL, which change with its signature. */
const SIGNING = /^(x-amz-.*|x-goog-.*|expires|policy|key-pair-id)$/;
/** A JWT, or a key of Mapbox, Google, AWS or GitHub, under whatever name. */
const SECRET_VALUE = /^(([pst]k\.)?eyJ[\w-]+\.[\w-]|AIza[\w-]{30}|A[KS]IA[A-Z\d]{16}|gh[a-z]_\w{30}|github_pat_)/;

export function isSecretName(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[_.]/g, '-').toLowerCase();
  return SECRET_PART.test(name) || SECRET_WORD.test(words) || SIGNING.test(words);
}

/** The start of a URL from `network.redact`, with a group for each `*`. */
export function secretPattern(start: string): RegExp {
  const parts = new URL(start).href.split(/\*+/).map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^(${parts.join(')([^/?&#]+)(')})`);
}

/** A URL as it may be stored or shown, and the values that were taken out of it, both as written and decoded. */
export function withoutCredentials(
  address: string,
  patterns: readonly RegExp[] = [],
): { url: string; secrets: string[] } {
  const url = new URL(address);
  const secrets = [url.username, url.password];
  const query = url.search.slice(1).split('&');
  const kept = query.map((pair) => {
    const [[name, value] = ['', '']] = new URLSearchParams(pair);
    const written = pair.slice(pair.indexOf('=') + 1);
    if (value === '' || !(isSecretName(name) || SECRET_VALUE.test(value))) return pair;
    secrets.push(written, value);
    return pair.slice(0, -written.length) + REDACTED;
  });
  Object.assign(url, { username: '', password: '', hash: '', search: kept.join('&') });
  let { href } = url;
  for (const pattern of patterns) {
    const [start = '', ...parts] = pattern.exec(href) ?? [];
    const hidden = parts.filter((_, index) => index % 2 === 1);
    secrets.push(...hidden, ...hidden.map((part) => new URLSearchParams(`=${part}`).get('') ?? ''));
    href = parts.map((part, index) => (index % 2 === 1 ? REDACTED : part)).join('') + href.slice(start.length);
  }
  return { url: href, secrets: [...new Set(secrets)].filter((secret) => secret !== '' && secret !== REDACTED) };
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

/**
 * Takes known secrets out of a text, as when a map's style repeats the key that it was asked for with. A short value,
 * a word or a number is left, since it may stand there by chance.
 */
export function scrubberOf(secrets: Iterable<string>): (text: string) => string {
  const distinctive = [...new Set(secrets)]
    .filter((secret) => secret.length >= 16 || (secret.length >= 8 && !/^([a-z]+|\d+)$/.test(secret)))
    .sort((a, b) => b.length - a.length);
  return (text) => distinctive.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}
