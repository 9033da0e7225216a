import { group as groupBy } from 'd3-array';
import { CHECKSUM_MODULUS, checksum, type Remainder, rounded, type Share, type Shares, total } from './cause-digest.js';

/** A share, and how much of it nothing on the other side accounts for. */
interface Open extends Share {
  left: number;
}

/** Below this, a difference is the digest's rounding. */
const NOISE = 0.0005;

const open = (share: Share): Open => ({ ...share, left: rounded(share.amount) });
const isOpen = ({ left }: Open) => left > NOISE;

/** Equal shares cannot be told apart, so each of them is shown with its part of what they grew together. */
function levelTies(shares: Open[], before: Map<Open, number>): void {
  for (const tied of groupBy(shares, (share) => `${before.get(share)}`).values()) {
    const mean = tied.reduce((sum, { left }) => sum + left, 0) / tied.length;
    for (const share of tied) share.left = mean;
  }
}

/** Takes the old amounts off the new ones, equal amounts first and then each off the nearest in size. */
function cancel(olds: Open[], news: Open[]): void {
  const before = new Map(news.map((share) => [share, share.left]));
  const bySize = groupBy(news, ({ left }) => `${left}`);
  for (const old of olds) {
    const twin = bySize.get(`${old.left}`)?.pop();
    if (twin) [twin.left, old.left] = [0, 0];
  }
  for (const old of olds.toSorted((a, b) => b.left - a.left)) {
    const distance = ({ left }: Open) => Math.abs(left - old.left);
    for (const share of isOpen(old) ? news.filter(isOpen).sort((a, b) => distance(a) - distance(b)) : []) {
      const taken = Math.min(old.left, share.left);
      share.left -= taken;
      old.left -= taken;
    }
  }
  levelTies(news, before);
}

function cancelBy(keyOf: (share: Open) => string, olds: Open[], news: Open[]): void {
  const oldsByKey = groupBy(olds.filter(isOpen), keyOf);
  for (const [key, same] of groupBy(news.filter(isOpen), keyOf)) cancel(oldsByKey.get(key) ?? [], same);
}

/** Judges shares that the base may have held without listing them. No key there was larger than `ceiling`. */
function cancelRemainder(remainder: Remainder, unlisted: Open[], ceiling: number): void {
  const keys = [...groupBy(unlisted, ({ key }) => key)];
  const growth = total(unlisted) - remainder.amount;
  const difference = (checksum(unlisted) - remainder.checksum + CHECKSUM_MODULUS) % CHECKSUM_MODULUS;
  const onlyChange = keys.find(([key]) => checksum([{ key, amount: growth }]) === difference);
  const suspects = onlyChange ? [onlyChange] : keys.filter(([, same]) => total(same) > ceiling + NOISE);

  const grown = new Set(suspects.flatMap(([, same]) => same));
  const unchanged = unlisted.filter((share) => !grown.has(share));
  for (const share of unchanged) share.left = 0;
  const amount = Math.max(remainder.amount - total(unchanged), 0);
  cancel([open({ group: '', key: '', detail: '', amount })], [...grown]);
}

/**
 * How much each of `head` grew, in the same order. With `rewritten`, keys that vanished from a group cancel the keys
 * that are new in it: an edited line, or an engine's next version, is not new work.
 */
export function growthOf(head: Share[], base: Shares, rewritten: boolean): number[] {
  const [olds, news] = [base.listed.map(open), head.map(open)];
  const keyOf = ({ group, key }: Share) => `${group}:${key}`;
  cancelBy((share) => `${keyOf(share)}.${share.detail}`, olds, news);
  cancelBy(keyOf, olds, news);

  const [oldKeys, newKeys] = [groupBy(olds, keyOf), groupBy(news, keyOf)];
  const vanished = olds.filter((share) => !newKeys.has(keyOf(share)));
  const appeared = news.filter((share) => !oldKeys.has(keyOf(share)));
  const ceiling = Math.min(...[...oldKeys.values()].map(total));
  for (const [group, unlisted] of groupBy(appeared, (share) => share.group)) {
    const remainder = base.remainders.get(group);
    if (remainder) cancelRemainder(remainder, unlisted, ceiling);
  }
  if (rewritten) {
    cancelBy(({ group, detail }) => `${group}.${detail}`, vanished, appeared);
    cancelBy(({ group }) => group, vanished, appeared);
  }
  return news.map((share) => (isOpen(share) ? share.left : 0));
}
