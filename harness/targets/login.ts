// Reads a page's `headers` and `storageState`, and keeps of them what is for its own origin.
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { LOOPBACK } from '../browser/foreign-code.js';
import type { LoginSettings } from '../config/app.js';
import { FramegateError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { type Login, type SavedCookie, type StorageState, storageStateSchema } from '../model/login.js';
import { isSecretName } from '../model/secret-shapes.js';
import { noteSecrets } from '../model/url-names.js';
import { secretsInHeaders } from '../model/url-secrets.js';
import { validate } from '../model/validation.js';

const REMEDY =
  "Save it again with Playwright's `context.storageState({ path })`, or `npx playwright open --save-storage`.";

/** Makes every output hide them. A page may repeat a value whole, or only the credential in it. */
export function noteHeaderSecrets({ headers = {} }: LoginSettings): void {
  const basic = Object.values(headers).flatMap((value) => /^Basic (.+)/i.exec(value)?.[1] ?? []);
  noteSecrets([
    ...Object.values(headers),
    ...secretsInHeaders(Object.entries(headers)),
    ...basic.map((each) => Buffer.from(each, 'base64').toString().replace(/^.*?:/, '')),
  ]);
}

/** The texts in stored data that may be credentials. Apps keep them in JSON, beside their settings. */
export function secretsIn(data: unknown, name = ''): string[] {
  if (typeof data !== 'string') return Object.entries(data ?? {}).flatMap(([key, each]) => secretsIn(each, key));
  try {
    return secretsIn(JSON.parse(data), name);
  } catch {
    return isSecretName(name) || /^[\w.+=:@%~-]{16,}$/.test(data) ? [data] : [];
  }
}

async function readState(file: string): Promise<StorageState> {
  const name = `The \`storageState\` file ${file}`;
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) throw new FramegateError(`${name} does not exist. ${REMEDY}`);
  if (stats.size > LIMITS.replyBytes)
    throw new FramegateError(`${name} is over the limit of ${LIMITS.replyBytes / 2 ** 20} MiB.`);
  const text = new TextDecoder().decode(await readFile(file));
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    // The parser's message would quote the file.
    throw new FramegateError(`${name} is not JSON in UTF-8. ${REMEDY}`);
  }
  const state = validate(storageStateSchema, data, name, REMEDY);
  const { cookies = [], origins = [] } = state;
  const values = [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)].map(({ value }) => value);
  const records = origins.flatMap(({ indexedDB }) =>
    indexedDB.flatMap((each) => each.stores).map((each) => each.records),
  );
  noteSecrets([...values, ...secretsIn([values, records])]);
  return state;
}

const domainOf = ({ domain, url = '' }: SavedCookie) => domain ?? new URL(url).hostname;

/** What the first of `rules` picks that picks anything. */
const closest = <Item>(items: Item[], ...rules: ((item: Item) => boolean)[]) =>
  rules.map((rule) => items.filter(rule)).find((picked) => picked.length > 0) ?? [];

/** A server on this machine has another port in each run, so what was saved for any such server is for it. */
export function stateFor({ cookies = [], origins = [] }: StorageState, address: string): Omit<Login, 'headers'> {
  const { origin, hostname } = new URL(address);
  const isAlsoLocal = (host: string) => LOOPBACK.test(hostname) && LOOPBACK.test(host.replace(/^\./, ''));
  const hostOf = (saved: { origin: string }) => new URL(saved.origin).hostname;
  const own = {
    cookies: closest(
      cookies,
      (each) => domainOf(each) === hostname || (domainOf(each)[0] === '.' && `.${hostname}`.endsWith(domainOf(each))),
      (each) => isAlsoLocal(domainOf(each)),
    ),
    storage: closest(
      origins,
      (each) => new URL(each.origin).origin === origin,
      (each) => hostOf(each) === hostname && isAlsoLocal(hostname),
      (each) => isAlsoLocal(hostOf(each)),
    ),
  };
  if (own.cookies.length + own.storage.length === 0)
    return { ...own, doubt: `The \`storageState\` file holds nothing for ${hostname}. ${REMEDY}` };
  const expired = own.cookies.find(({ expires }) => expires >= 0 && expires * 1000 < Date.now());
  return { ...own, ...(expired && { doubt: `The cookie "${expired.name}" has expired. ${REMEDY}` }) };
}

/** A page's own settings override the config's. Files are relative to `root`. */
export async function readLogin(
  page: LoginSettings,
  config: LoginSettings,
  root: string,
  address: string,
): Promise<Login | undefined> {
  const given = [config, page].flatMap(({ headers = {} }) => Object.entries(headers));
  const headers = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
  const file = page.storageState ?? config.storageState;
  if (file !== undefined) return { headers, ...stateFor(await readState(resolve(root, file)), address) };
  return given.length > 0 ? { headers, cookies: [], storage: [] } : undefined;
}
