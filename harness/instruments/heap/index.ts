import { sum } from 'd3-array';
import type { Derived, Instrument } from '../../browser/instrument.js';
import type { Causes } from '../../model/causes.js';
import type { MetricOf } from '../../model/instrument-spec.js';
import type { SourceResolver } from '../../sources/source-maps.js';
import { linesOf } from '../../sources/stack-lines.js';
import { adviseOnLayouts, adviseOnLeak } from './advice.js';
import type { Holdings } from './holdings.js';
import { refineStack } from './making-line.js';
import { type Artifact, type Leak, record } from './recorder.js';
import type { Kept } from './retainers.js';
import { FLOORS, type heap, type LeakPhase } from './spec.js';

/** Where a function names neither the class nor the holder, one of these is likely to be on the line. */
const KEEPING_CALLS = ['push', 'add', 'set', 'unshift', 'Array'];

type Metric = MetricOf<typeof heap>;

/** The lines that made what is kept, and its classes with their holders. */
async function causesOf(kept: Kept[], sources: SourceResolver): Promise<Causes[string]> {
  const sites = kept.map(async ({ className, path, bytes, stack = [], positions }) => {
    const holderNames = (path.match(/[#\w$]+/g) ?? []).reverse();
    const lines = positions ?? (await refineStack(stack, [className, ...holderNames, ...KEEPING_CALLS], sources));
    return { method: className, amount: bytes, ...(await linesOf(lines, sources)) };
  });
  return {
    sites: await Promise.all(sites),
    objects: kept.map(({ className, path, bytes }) => ({
      name: path ? `${className} held by ${path}` : className,
      named: true,
      amount: bytes,
      origin: '',
    })),
  };
}

/**
 * The first edition compared snapshots. Outside V8's heap it saw only elements and listeners, at a part of their weight.
 * It left out the probe's notes and V8's own, which can be most of slight growth.
 */
function leastInSnapshots(phase: LeakPhase, { rates, isEven }: Leak): number {
  const objects = rates.objects > FLOORS[phase] * (isEven ? 1 : 3) ? rates.objects : 0;
  const seen = objects + rates.buffers;
  return rates.external + rates.modules + rates.blobs + rates.media > seen ? 0 : seen / 3 + rates.nodes / 8;
}

/** What has no line stands as a site too, so that a digest always has the kinds. */
async function causesOfHoldings({ bytes, kinds, made }: Holdings, sources: SourceResolver) {
  const { sites } = await causesOf(made, sources);
  const rest = { method: 'other memory', amount: Math.max(1, bytes - sum(sites, ({ amount }) => amount)) };
  const parts = kinds.filter(({ amount }) => amount > 0).map((each) => ({ kind: 'memory', ...each }));
  return { sites: [...sites, rest], objects: [], parts };
}

async function derive(artifact: Artifact, sources: SourceResolver) {
  const { layouts, forced, bursts, leaks, holdings, notes, options } = artifact;
  const forcing = await Promise.all(
    forced.map(async ({ stack, amount }) => ({ method: 'layout', amount, ...(await linesOf(stack, sources)) })),
  );
  const metrics: Derived<Metric>['metrics'] = { 'frame.layouts': layouts };
  const earlier: Derived<Metric>['earlier'] = {};
  const since: Derived<Metric>['since'] = {};
  const causes: Causes = { 'frame.layouts': { sites: forcing, objects: [] } };
  const advice = adviseOnLayouts(layouts, forcing);
  metrics['startup.heapBytes'] = holdings && 'bytes' in holdings ? holdings.bytes : holdings;
  if (options.causes && holdings && 'bytes' in holdings) {
    causes['startup.heapBytes'] = await causesOfHoldings(holdings, sources);
  }
  for (const phase of ['frame', 'teardown'] as const) {
    const leak = leaks[phase];
    if (leak) metrics[`${phase}.heapKept`] = 'bytes' in leak ? leak.bytes : leak;
    if (!leak || !('bytes' in leak)) continue;
    earlier[`${phase}.heapKept`] = leastInSnapshots(phase, leak);
    // This edition was the first to look inside WebAssembly memories.
    if (leak.rates.modules > 0) since[`${phase}.heapKept`] = 3;
    causes[`${phase}.heapKept`] = await causesOf(leak.kept, sources);
    advice.push(...adviseOnLeak(phase, leak));
  }
  const work = { ...bursts, frame: { layouts } };
  return { metrics, work, since, earlier, causes, notes, advice: options.profile ? advice : [] };
}

export const instrument: Instrument<Artifact, Metric> = { load: 'shared', attach: record, derive };
