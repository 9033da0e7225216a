import { once } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { unescape as decodePath } from 'node:querystring';
import { lookup } from 'mrmime';
import { isWithin } from '../revisions/paths.js';
import { replyWithError, replyWithFile } from './replies.js';

/** Something made in memory, or a file on disk. */
export type Content = { body: string | Uint8Array } | { file: string };
/** `destination` is the request's Sec-Fetch-Dest: "document", "script", "worker"… */
export type Router = (path: string, destination: string) => Promise<Content | undefined>;

/** Isolation gives a 5 µs clock; `credentialless` does so without blocking other hosts' assets. */
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'credentialless' };

/** Whether a path, once its links are followed, is still in `folder` and in nothing hidden. It throws if there is none. */
function staysWithin(folder: string, segments: string[]): boolean {
  const modules = segments.indexOf('node_modules');
  const [top, real] = [[], modules < 0 ? segments : segments.slice(0, modules)].map((path) =>
    realpathSync.native(join(folder, ...path)),
  ) as [string, string];
  if (!isWithin(top, real) || /(^|[\\/])\./.test(relative(top, real))) return false;
  if (modules < 0) return true;
  // A package may be a link to anywhere, and is then a root of its own.
  const end = Math.min(modules + (segments[modules + 1]?.startsWith('@') ? 3 : 2), segments.length - 1);
  return end > modules && staysWithin(join(folder, ...segments.slice(0, end)), segments.slice(end));
}

/**
 * The file at a URL path within a folder: never a dotfile, and never one outside it. The only links that lead outside
 * are the packages in `node_modules`, where package managers put them.
 */
export function fileWithin(folder: string, path: string): string | undefined {
  const segments = path.split(/[\\/]/).filter(Boolean);
  if (path.includes('\0') || segments.some((segment) => segment.startsWith('.'))) return undefined;
  const file = join(folder, ...segments);
  try {
    return statSync(file).isFile() && staysWithin(folder, segments) ? file : undefined;
  } catch {
    return undefined;
  }
}

async function respond(route: Router, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Another name for this address means a foreign page is trying to read the project through DNS.
  if (request.headers.host !== `127.0.0.1:${request.socket.localPort}`) return void response.writeHead(403).end();
  for (const [name, value] of Object.entries(ISOLATION)) response.setHeader(name, value);
  const path = decodePath(new URL(`http://host${request.url}`).pathname);
  const content = await route(path, String(request.headers['sec-fetch-dest'] ?? ''));
  if (!content) return void response.writeHead(404).end();
  if ('file' in content) return replyWithFile(request, response, content.file);
  const isDocument = ['document', 'iframe'].includes(String(request.headers['sec-fetch-dest']));
  const type = isDocument
    ? 'text/html'
    : /\.[cm]?[jt]sx?$/.test(path)
      ? 'text/javascript'
      : (lookup(path) ?? 'application/octet-stream');
  response
    .writeHead(200, { 'content-type': type.startsWith('text/') ? `${type};charset=utf-8` : type })
    .end(content.body);
}

export interface Server {
  origin: string;
  close(): void;
}

export async function startServer(route: Router): Promise<Server> {
  const server = createServer((request, response) => {
    respond(route, request, response).catch((error) => replyWithError(response, error));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close().closeAllConnections();
    },
  };
}
