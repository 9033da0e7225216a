import type { Causes, ObjectCause, SiteCause, SourceLine } from '../../model/causes.js';
import { describeObject, joinSeries } from '../../sources/scene-origins.js';
import type { Located, SourceResolver } from '../../sources/source-maps.js';
import type { RawTrace } from './protocol.js';
import { calls } from './spec.js';

/** A cause with its raw totals, before they are split by metric. */
type Traced<Cause> = { cause: Omit<Cause, 'amount'>; amounts: Record<string, number> };

const METRICS = new Set(
  Object.entries(calls.counters).flatMap(([name, { phases }]) =>
    Object.keys(phases).map((phase) => `${phase}.${name}`),
  ),
);

const sourceLine = ({ file, line, text }: Located): SourceLine => ({ file, line, text });
const userLine = (stack: Located[]) => stack.find((frame) => !frame.inPackage);

async function resolveTrace(trace: RawTrace, resolver: SourceResolver) {
  const positions = await Promise.all(trace.positions.map((position) => resolver.locate(...position)));
  const stackOf = (id: number) => (trace.stacks[id] ?? []).flatMap((position) => positions[position] ?? []);

  const sites = trace.sites.map(({ method, stack, amounts }): Traced<SiteCause> => {
    const frames = stackOf(stack);
    const [at] = frames;
    const via = at?.inPackage ? userLine(frames) : undefined;
    return { cause: { method, ...(at && { at: sourceLine(at) }), ...(via && { via: sourceLine(via) }) }, amounts };
  });
  const objects = trace.objects.map(
    (object): Traced<ObjectCause> => ({
      cause: describeObject(object, object.addedBy.flatMap(stackOf)),
      amounts: object.amounts,
    }),
  );
  return { sites, objects };
}

/** The metrics that a raw total adds to. What survives teardown is the balance of all three phases. */
function metricsOf(total: string, tornDown: boolean): string[] {
  const survivors = total.replace(/^\w+/, 'teardown');
  return [...new Set(tornDown ? [total, survivors] : [total])].filter((metric) => METRICS.has(metric));
}

function byMetric<Cause>(traced: Traced<Cause>[], frames: number, tornDown: boolean) {
  const metrics = new Map<string, Map<string, Omit<Cause, 'amount'> & { amount: number }>>();
  for (const { cause, amounts } of traced) {
    const key = JSON.stringify(cause);
    for (const [total, amount] of Object.entries(amounts)) {
      for (const metric of metricsOf(total, tornDown)) {
        const causes = metrics.get(metric) ?? new Map();
        metrics.set(metric, causes.set(key, { ...cause, amount: (causes.get(key)?.amount ?? 0) + amount }));
      }
    }
  }
  return new Map(
    [...metrics].map(([metric, causes]) => {
      const divisor = metric.startsWith('frame.') ? Math.max(frames, 1) : 1;
      const positive = [...causes.values()].filter(({ amount }) => amount > 0);
      return [metric, positive.map((cause) => ({ ...cause, amount: cause.amount / divisor }))];
    }),
  );
}

/** Joins the traces of a page's realms, and maps them to original sources. `frames` is the number measured. */
export async function resolveTraces(
  traces: RawTrace[],
  frames: number,
  resolver: SourceResolver,
): Promise<{ causes: Causes; notes: string[] }> {
  const resolved = await Promise.all(traces.map((trace) => resolveTrace(trace, resolver)));
  const tornDown = traces.some((trace) => trace.tornDown);
  const allSites = resolved.flatMap((realm) => realm.sites);
  const objects = byMetric(joinSeries(resolved.flatMap((realm) => realm.objects)), frames, tornDown);

  const causes: Causes = {};
  for (const [metric, sites] of byMetric(allSites, frames, tornDown)) {
    if (sites.length > 0) causes[metric] = { sites, objects: objects.get(metric) ?? [] };
  }
  const notes = resolver.notes();
  if (traces.some((trace) => trace.truncated)) {
    notes.push('The page has too many distinct stacks or scene objects to keep apart, so some causes lack detail.');
  }
  return { causes, notes };
}
