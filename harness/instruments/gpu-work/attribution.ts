import { rollups, sum } from 'd3-array';
import type { Causes, ObjectCause, SiteCause } from '../../model/causes.js';
import type { Profile } from '../../model/result.js';
import { describeObject, joinSeries } from '../../sources/scene-origins.js';
import type { SourceResolver } from '../../sources/source-maps.js';
import { linesOf } from '../../sources/stack-lines.js';
import type { Amount } from './model/amounts.js';
import type { Charge, Report, ShownCanvas } from './model/protocol.js';

interface Located {
  charge: Charge;
  site: Omit<SiteCause, 'amount'>;
  object: Omit<ObjectCause, 'amount'> | undefined;
}

async function locate({ charges, positions, stacks }: Report, sources: SourceResolver): Promise<Located[]> {
  const stackOf = (id: number) => (stacks[id] ?? []).flatMap((index) => positions.slice(index, index + 1));
  const locateCharge = async (charge: Charge) => {
    const { method, stack, object } = charge;
    const added = await Promise.all((object?.addedBy ?? []).flatMap(stackOf).map((at) => sources.locate(...at)));
    const site = { method, ...(await linesOf(stackOf(stack), sources)) };
    return { charge, site, object: object && describeObject(object, added) };
  };
  return Promise.all(charges.map(locateCharge));
}

/** Sums the amounts of equal causes, largest first. */
function totalled<Cause>(rows: { cause: Cause; amount: number }[]): (Cause & { amount: number })[] {
  const total = (same: typeof rows) => ({ ...(same[0]?.cause as Cause), amount: sum(same, ({ amount }) => amount) });
  return rollups(rows, total, ({ cause }) => JSON.stringify(cause))
    .map(([, row]) => row)
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount);
}

function causesOf(located: Located[], name: Amount, frames: number): Required<Omit<Causes[string], 'code'>> {
  const rows = located.map((each) => ({ ...each, amount: each.charge.amounts[name] / frames }));
  const parts = (kind: 'program' | 'pass') =>
    rows.flatMap(({ charge, amount }) => (charge[kind] ? { cause: { kind, name: charge[kind] }, amount } : []));
  const functions = (name === 'shaderOps' ? rows : []).flatMap(({ charge }) =>
    Object.entries(charge.functions).map(([label, ops]) => ({
      cause: { kind: 'function', name: `${label} of ${charge.program}` },
      amount: ops / frames,
    })),
  );
  const kinds = name === 'shaderOps' ? (['program', 'pass'] as const) : (['pass', 'program'] as const);
  // A share is estimated, and its fraction would only fill a baseline.
  const whole = <Row extends { amount: number }>(row: Row) => ({ ...row, amount: Math.ceil(row.amount) });
  return {
    sites: totalled(rows.map(({ site, amount }) => ({ cause: site, amount }))),
    objects: totalled(joinSeries(rows.flatMap(({ object, amount }) => (object ? { cause: object, amount } : [])))),
    parts: [...totalled(functions).map(whole), ...kinds.flatMap((kind) => totalled(parts(kind)))],
  };
}

/** The causes of each of `metrics`, from every realm's report. `frames` is the number measured. */
export async function attribute(reports: Report[], metrics: string[], frames: number, sources: SourceResolver) {
  const located = (await Promise.all(reports.map((report) => locate(report, sources)))).flat();
  const causes: Causes = {};
  for (const metric of metrics) {
    const [phase, name] = metric.split('.') as [Charge['phase'], Amount];
    const own = located.filter(({ charge }) => charge.phase === phase && charge.amounts[name] > 0);
    if (own.length > 0) causes[metric] = causesOf(own, name, phase === 'frame' ? frames : 1);
  }
  return causes;
}

/** Each realm's canvases, with the lines that sized them. */
export function locateCanvases(realms: ShownCanvas[][], reports: Report[], sources: SourceResolver) {
  const located = reports.flatMap(({ positions, stacks }, realm) =>
    (realms[realm] ?? []).map(async (canvas) => {
      const stack = (stacks[canvas.stack] ?? []).flatMap((index) => positions.slice(index, index + 1));
      return { ...canvas, ...(await linesOf(stack, sources)) };
    }),
  );
  return Promise.all(located);
}

/** A page that draws only at start-up is profiled by that. */
export function tablesOf(causes: Causes): Profile {
  const { objects = [], parts = [] } = causes['frame.shaderOps'] ?? causes['startup.shaderOps'] ?? {};
  const table = (wanted: string) =>
    parts.filter(({ kind }) => kind === wanted).map(({ name, amount }) => ({ name, value: Math.round(amount) }));
  return {
    objects: objects.map(({ name, amount, origin }) => ({
      name,
      value: Math.round(amount),
      ...(typeof origin === 'object' && { site: { file: origin.file, line: origin.line } }),
    })),
    passes: table('pass'),
    shaders: table('program'),
  };
}
