/** Splits a whole number in proportion to `weights`, into whole numbers that add up to it. */
export function split(total: number, weights: readonly number[]): number[] {
  const sum = weights.reduce((all, weight) => all + weight, 0);
  if (sum === 0)
    return weights.length > 0
      ? split(
          total,
          weights.map(() => 1),
        )
      : [];
  let [passed, given] = [0, 0];
  return weights.map((weight) => {
    passed += weight;
    const share = Math.round(total * (passed / sum)) - given;
    given += share;
    return share;
  });
}

export interface DrawEvidence {
  /** What its occlusion query gave. */
  samples: number;
  /** Its fragments were discarded, so they only cost operations. */
  isDiscarded: boolean;
  /** The operations of one fragment, and whether that is more than an estimate. */
  meanOps: number;
  isExact: boolean;
}

/** Shares a pass's exact totals among its draws. Draws of a known cost get that, and the others what is left. */
export function shareOut(totals: { fragments: number; shaderOps: number }, draws: readonly DrawEvidence[]) {
  const passed = draws.map((draw) => (draw.isDiscarded ? 0 : draw.samples));
  const fragments = split(totals.fragments, passed);
  const costs = draws.map((draw, at) => draw.meanOps * (draw.isDiscarded ? draw.samples : (fragments[at] as number)));
  const known = costs.map((cost, at) => (draws[at]?.isExact ? cost : 0));
  const unknown = costs.map((cost, at) => (draws[at]?.isExact ? 0 : cost));
  const left = known.reduce((rest, cost) => rest - cost, totals.shaderOps);
  const ops =
    left >= 0 && unknown.some(Boolean)
      ? split(left, unknown).map((share, at) => share + (known[at] as number))
      : split(totals.shaderOps, costs);
  return draws.map((_, at) => ({ fragments: fragments[at] as number, shaderOps: ops[at] as number }));
}
