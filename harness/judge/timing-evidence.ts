/**
 * A betting test on log ratios. When the two sides do equal work, a coin decides which goes first, so a log ratio
 * is as likely to be x as -x, however heavy the tails and however the machine drifts. Each bet multiplies its
 * wealth by 1 + stake · tanh(slope · x), which is then fair, and by Ville's inequality the bets' mean wealth ever
 * reaches 1 / risk with a chance of at most `risk`, no matter how often it is looked at.
 *
 * With normal noise the best bet has stake 1 and slope shift / variance. Neither is known, so the bets span 1% to
 * 30% of noise, and the smaller stakes survive outliers. None can more than double, and no test that assumes only
 * symmetry can do better: a verdict takes log2(1 / risk) pairs even on perfect data.
 */
const BETS = [
  { slope: 8, stake: 0.5 },
  { slope: 15, stake: 0.85 },
  { slope: 40, stake: 0.7 },
  { slope: 40, stake: 0.95 },
  { slope: 120, stake: 1 },
  { slope: 1000, stake: 1 },
];

/** A claim about the centre of the log ratios: it lies above (`side` 1) or below (-1) `bound`. */
export interface Claim {
  side: 1 | -1;
  bound: number;
  /** The chance, at most, of ever accepting the claim when it is false. */
  risk: number;
}

function logWealths(logRatios: readonly number[], { side, bound }: Claim): number[] {
  return BETS.map(({ slope, stake }) =>
    logRatios.reduce((sum, value) => sum + Math.log1p(stake * Math.tanh(slope * side * (value - bound))), 0),
  );
}

function isEnough(logs: readonly number[], risk: number): boolean {
  return logs.reduce((sum, log) => sum + Math.exp(log), 0) / BETS.length >= 1 / risk;
}

export function isProven(logRatios: readonly number[], claim: Claim): boolean {
  return isEnough(logWealths(logRatios, claim), claim.risk);
}

/** The last value at which `holds` is true, on the way from `from`, where it is, to `to`, where it is not. */
export function edgeOf(holds: (value: number) => boolean, from: number, to: number): number {
  let [inside, outside] = [from, to];
  for (let step = 0; step < 32; step++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}

/** How many pairs in all would prove the claim if further ones were like these; `most` when that would not do. */
export function pairsToProve(logRatios: readonly number[], claim: Claim, most: number): number {
  const growths = logWealths(logRatios, claim).map((log) => log / logRatios.length);
  const suffices = (pairs: number) =>
    isEnough(
      growths.map((growth) => growth * pairs),
      claim.risk,
    );
  return suffices(most) ? Math.ceil(edgeOf(suffices, most, 0)) : most;
}

/**
 * Symmetry alone cannot decide in three pairs, so a large change is proven from one more assumption: equal work gives a
 * log ratio above x in at most (TAIL_SCALE / x)³ of pairs. That is 4% for a ratio of 1.5, and under 1% for 2.
 */
const TAIL_SCALE = 0.14;
export const LARGE_CHANGE = Math.log(1.5);
const FEWEST_LARGE_PAIRS = 3;

/** Whether every pair so far, and at least three, lies far enough beyond the claim's bound to prove it. */
export function isProvenLarge(logRatios: readonly number[], { side, bound, risk }: Claim): boolean {
  const least = Math.min(...logRatios.map((value) => side * (value - bound)));
  const pairs = logRatios.length;
  // The looks after three, four, five… pairs get a half, a quarter, an eighth… of the risk.
  const share = risk / 2 ** (pairs - FEWEST_LARGE_PAIRS + 1);
  return pairs >= FEWEST_LARGE_PAIRS && least >= LARGE_CHANGE && (TAIL_SCALE / least) ** (3 * pairs) <= share;
}
