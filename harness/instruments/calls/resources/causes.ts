import { rollups, sum } from 'd3-array';
import type { Causes } from '../../../model/causes.js';
import { joinSeries } from '../../../sources/scene-origins.js';
import type { Draws, Resource } from './resources.js';

type Row = Pick<Draws, 'site' | 'object'> & { amount: number };

function causesOf(rows: Row[]): Causes[string] {
  const objects = joinSeries(rows.flatMap(({ object, amount }) => (object ? { cause: object, amount } : [])));
  return {
    sites: rows.map(({ site, amount }) => ({ ...site, amount })),
    objects: rollups(
      objects,
      (same) => same,
      ({ cause }) => JSON.stringify(cause),
    )
      .flatMap(([, same]) => (same[0] ? { ...same[0].cause, amount: sum(same, ({ amount }) => amount) } : []))
      .sort((a, b) => b.amount - a.amount),
  };
}

/** In draws a frame. The largest object comes first. */
export const causesOfDraws = (by: Draws[], frames: number) =>
  causesOf(by.map(({ draws, ...row }) => ({ ...row, amount: draws / frames })));

export const causesOfResources = (resources: Resource[], amountOf: (each: Resource) => number, at: 'made' | 'upload') =>
  causesOf(resources.map((each) => ({ site: each[at] ?? each.made, object: each.owner, amount: amountOf(each) })));
