import { createReadStream, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import { lookup } from 'mrmime';
import { FramegateError } from '../../model/errors.js';
import { PAGE_ORIGIN, type Reply } from '../../model/exchange.js';
import { LIMITS } from '../../model/limits.js';
import { fileWithin } from '../../system/file-within.js';
import { parseRange, partialReply } from './ranges.js';

/** The config's `network`. */
export interface NetworkSettings {
  map?: Record<string, string>;
  block?: readonly string[];
  redact?: readonly string[];
}

/** A prefix from the config. One without a folder is blocked. */
export interface Rule {
  prefix: string;
  folder?: string;
}

/** Lets any page read or embed a reply that the harness made. */
export const OPEN_TO_ALL = {
  'access-control-allow-origin': PAGE_ORIGIN,
  'access-control-allow-credentials': 'true',
  'access-control-expose-headers': 'accept-ranges, content-range',
  'cross-origin-resource-policy': 'cross-origin',
  'cross-origin-embedder-policy': 'credentialless',
};

const EMPTY_TYPES: Record<string, string> = {
  Script: 'text/javascript',
  Stylesheet: 'text/css',
  Document: 'text/html',
};

/** Longest prefix first. A bare origin gains its slash, so that it cannot match a longer host. */
export function readRules(root: string, { map = {}, block = [] }: NetworkSettings = {}): Rule[] {
  return [
    ...block.map((prefix) => ({ prefix: new URL(prefix).href })),
    ...Object.entries(map).map(([prefix, folder]) => ({ prefix: new URL(prefix).href, folder: resolve(root, folder) })),
  ].sort((a, b) => b.prefix.length - a.prefix.length);
}

/** An empty success: a failure would reject a `fetch` that nobody catches, and so be a fault after all. */
export function blockedReply(resourceType: string): Reply {
  const type = EMPTY_TYPES[resourceType];
  const headers = { ...OPEN_TO_ALL, ...(type && { 'content-type': type }) };
  return { status: type ? 200 : 204, headers, body: Buffer.alloc(0) };
}

/** The file for a mapped URL, or a 404. */
export async function mappedReply(url: string, range: string | undefined, rule: Required<Rule>): Promise<Reply> {
  if (!statSync(rule.folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new FramegateError(
      `\`network.map\` sends ${rule.prefix} to ${rule.folder}, which is not a folder. Mend the path in the config.`,
    );
  }
  const path = decodePath(url.slice(rule.prefix.length).replace(/\?.*/, ''));
  const file = fileWithin(rule.folder, path) ?? fileWithin(rule.folder, `${path}/index.html`);
  if (file === undefined) return { status: 404, headers: OPEN_TO_ALL, body: Buffer.alloc(0) };
  const { size } = statSync(file);
  const part = parseRange(range, size);
  const [start, end] = part ?? [0, size - 1];
  if (end - start >= LIMITS.replyBytes) {
    throw new FramegateError(
      `${file} is over the limit of ${LIMITS.replyBytes / 2 ** 20} MiB for one reply. Load it from the page's own origin.`,
    );
  }
  const body = start > end ? Buffer.alloc(0) : await buffer(createReadStream(file, { start, end }));
  const type = lookup(file) ?? 'application/octet-stream';
  const headers = { ...OPEN_TO_ALL, 'accept-ranges': 'bytes', 'content-type': type };
  return part ? partialReply(headers, body, start, size) : { status: 200, headers, body };
}
