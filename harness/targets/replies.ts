import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, dirname, extname } from 'node:path';
import { lookup } from 'mrmime';
import send from 'send';
import { messageOf } from '../model/errors.js';

/** Engines such as Unity ship their files compressed, and expect the server to say so. */
const ENCODINGS: Record<string, string> = { '.br': 'br', '.gz': 'gzip' };

/** The status text is what the browser reports for a failed load. */
export function replyWithError(response: ServerResponse, error: unknown, status = 500): void {
  if (response.headersSent) return void response.destroy();
  for (const name of ['content-length', 'content-encoding']) response.removeHeader(name);
  const cause = messageOf(error).replace(/[^ -~]+/g, ' ');
  response.writeHead(status, cause.slice(0, 500)).end();
}

export function replyWithFile(request: IncomingMessage, response: ServerResponse, file: string): void {
  const encoding = ENCODINGS[extname(file)];
  const type = lookup(encoding ? basename(file, extname(file)) : file) ?? 'application/octet-stream';
  response.setHeader('content-type', type === 'text/html' ? `${type};charset=utf-8` : type);
  response.setHeader('cache-control', 'no-cache');
  if (encoding) response.setHeader('content-encoding', encoding);
  send(request, encodeURIComponent(basename(file)), { root: dirname(file), dotfiles: 'allow' })
    .on('error', (error) => replyWithError(response, error, error.status))
    .pipe(response);
}
