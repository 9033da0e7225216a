import rangeParser from 'range-parser';
import type { Reply } from '../../model/exchange.js';

/**
 * The first and last byte that a Range header asks for, with none between them if it cannot be met. Undefined for
 * no range or several, which get the whole body.
 */
export function parseRange(header: string | undefined, size: number): [first: number, last: number] | undefined {
  if (!header?.startsWith('bytes=')) return undefined;
  // range-parser refuses a suffix longer than the body, which in HTTP means all of it.
  const within = header.replace(/(?<==-)\d+$/, (length) => String(Math.min(Number(length), size)));
  const ranges = rangeParser(size, within);
  if (ranges === -1) return [size, size - 1];
  return ranges !== -2 && ranges.length === 1 && ranges[0] ? [ranges[0].start, ranges[0].end] : undefined;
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
