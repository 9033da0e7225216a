import type { Reply } from '../../model/exchange.js';

/** The first and last byte that a Range header asks for. Undefined for none or several, which get the whole body. */
export function parseRange(header: string | undefined, size: number): [first: number, last: number] | undefined {
  const [, from = '', to = ''] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (from !== '') return [Number(from), Math.min(to === '' ? size : Number(to), size - 1)];
  return to === '' ? undefined : [Math.max(0, size - Number(to)), size - 1];
}

/** The reply that holds `body`, the bytes from `first` of something `size` bytes long. */
export function partialReply(headers: Reply['headers'], body: Buffer, first: number, size: number): Reply {
  const range = body.length > 0 ? `${first}-${first + body.length - 1}` : '*';
  return {
    status: body.length > 0 ? 206 : 416,
    headers: { ...headers, 'content-range': `bytes ${range}/${size}` },
    body,
  };
}

/** Answers a Range header from a whole reply, or from a partial one that covers it. */
export function cutRange({ status, headers, body }: Reply, header: string | undefined): Reply | undefined {
  const [, from, total] = /^bytes (\d+)-\d+\/(\d+)$/.exec(headers['content-range'] ?? '') ?? [];
  if (status !== 200 && (status !== 206 || from === undefined)) return undefined;
  const [start, size] = status === 200 ? [0, body.length] : [Number(from), Number(total)];
  const [first, last] = parseRange(header, size) ?? [];
  if (first === undefined || last === undefined || first < start || last >= start + body.length) return undefined;
  return partialReply(headers, body.subarray(first - start, last - start + 1), first, size);
}
