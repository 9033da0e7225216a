import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape as decodePath } from 'node:querystring';
import { lookup } from 'mrmime';
import type { Content } from '../model/site.js';
import { replyWithError, replyWithFile } from './replies.js';

/** `destination` is the request's Sec-Fetch-Dest: "document", "script", "worker"… */
export type Router = (path: string, destination: string) => Promise<Content | undefined>;

/** Isolation gives a 5 µs clock; `credentialless` does so without blocking other hosts' assets. */
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'credentialless' };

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
