import { createHash } from 'node:crypto';
import { group as groupBy } from 'd3-array';

/**
 * One cause as a digest knows it. Causes are compared only within a `group`. The `key` is what they match by,
 * and `detail` tells apart those with one key.
 */
export interface Share {
  group: string;
  key: string;
  detail: string;
  amount: number;
}

/** The shares of a group that were too small to list. */
export interface Remainder {
  amount: number;
  checksum: number;
}

export interface Shares {
  listed: Share[];
  remainders: Map<string, Remainder>;
}

export const CHECKSUM_MODULUS = 16_777_213;
const TICKS = 10_000;

export const hash = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, 4);

/** Amounts are kept to four decimals. */
export const ticks = (amount: number) => Math.round(amount * TICKS);
export const rounded = (amount: number) => ticks(amount) / TICKS;

export const total = (shares: { amount: number }[]) => shares.reduce((sum, { amount }) => sum + amount, 0);

/** Linear in the amounts, so that the difference of two checksums singles out the one key that changed. */
export function checksum(shares: Pick<Share, 'key' | 'amount'>[]): number {
  return shares.reduce((sum, { key, amount }) => {
    const weight = Buffer.from(key.padEnd(4, 'A'), 'base64url').readUIntBE(0, 3);
    return (sum + weight * (ticks(amount) % CHECKSUM_MODULUS)) % CHECKSUM_MODULUS;
  }, 0);
}

const identity = ({ group, key, detail }: Share) => `${group}:${key}.${detail}`;
const byText = (a: string, b: string) => Number(a > b) - Number(a < b);
const largestFirst = (a: Share, b: Share) => ticks(b.amount) - ticks(a.amount) || byText(identity(a), identity(b));

/** `group:key.detail=amount,…` for each group, listing at most `limit` keys, and `limit` details for each. */
export function encodeShares(shares: Share[], limit: number): string {
  const keys = [...groupBy(shares.toSorted(largestFirst), ({ group, key }) => `${group}:${key}`).values()];
  keys.sort((a, b) => ticks(total(b)) - ticks(total(a)));

  const listed = keys.slice(0, limit).flatMap((same) => {
    const [first, ...others] = same.slice(limit);
    return first ? [...same.slice(0, limit), { ...first, detail: '', amount: first.amount + total(others) }] : same;
  });
  const tokens = listed.map(({ group, key, detail, amount }) => ({
    group,
    text: `${key}${detail && `.${detail}`}=${rounded(amount)}`,
  }));
  for (const [group, rest] of groupBy(keys.slice(limit).flat(), (share) => share.group)) {
    tokens.push({ group, text: `*${checksum(rest).toString(36)}=${rounded(total(rest))}` });
  }
  return [...groupBy(tokens, ({ group }) => group)]
    .map(([group, members]) => `${group}:${members.map(({ text }) => text).sort(byText)}`)
    .sort(byText)
    .join(' ');
}

/** Skips what it cannot read: a digest only ranks causes, and never decides a verdict. */
export function decodeShares(line: string): Shares {
  const shares: Shares = { listed: [], remainders: new Map() };
  for (const [, group = '', members = ''] of line.matchAll(/(\S+):(\S+)/g)) {
    for (const member of members.split(',')) {
      const [, star, key = '', detail = '', text] = /^(\*?)([\w-]+)(?:\.([\w-]+))?=([\d.]+)$/.exec(member) ?? [];
      const amount = Number(text);
      if (!Number.isFinite(amount)) continue;
      if (star) shares.remainders.set(group, { amount, checksum: Number.parseInt(key, 36) });
      else shares.listed.push({ group, key, detail, amount });
    }
  }
  return shares;
}
