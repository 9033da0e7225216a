// Whether the cost gate fails the edits that the clock finds costly, and passes ordinary ones.
import { join } from 'node:path';
import { build } from 'esbuild';
import { DEVICES } from '../harness/costs/devices.js';
import { formatValue } from '../harness/instruments/metric-format.js';
import { judgeCosts, priceAlike } from '../harness/judge/costs.js';
import { formatMs } from '../harness/model/format.js';
import type { Measurement } from '../harness/model/result.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { COSTLY, ORDINARY } from './everyday-names.js';
import type { Figure, Workbench } from './workbench.js';

const FELT = { ms: 1, share: 0.2 };

async function measure(bench: Workbench, edits: readonly string[], ...flags: string[]): Promise<Measurement[]> {
  const targets = edits.map((name) => ({ name, target: 'site', path: `/?edit=${encodeURIComponent(name)}` }));
  await bench.configure({ targets });
  const { run } = await bench.framegate(['run', ...flags]);
  return edits.flatMap((name) => run.cases.find(({ id }) => id === name)?.head ?? []);
}

function outcomeOf(head: Measurement, base: Measurement) {
  const rules = { gate: 'cost', tolerances: {}, device: DEVICES.phone } as const;
  const failures = judgeCosts(priceAlike([head, base], rules.device), rules).filter(({ fails }) => fails);
  const added = (metric: string) => (head.metrics[metric] ?? 0) - (base.metrics[metric] ?? 0);
  const told = (metric: string) => `${metric} ${added(metric) > 0 ? '+' : ''}${formatValue(metric, added(metric))}`;
  const times = ['time.cpu', 'time.frame'].filter((metric) => metric in head.metrics);
  const costs = new Set(['cost.cpu', 'cost.gpu', ...failures.map(({ metric = '' }) => metric)]);
  return {
    fails: failures.length > 0,
    isFelt: times.some((metric) => added(metric) >= Math.max(FELT.ms, FELT.share * (base.metrics[metric] ?? 0))),
    figures: `${failures.length > 0 ? 'fails' : 'passes'}: ${[...times, ...costs].map(told).join(', ')}`,
  };
}

export async function everyday(bench: Workbench): Promise<Figure[]> {
  const entry = join(PACKAGE_ROOT, 'benchmarks/pages/everyday-edits.ts');
  await build({ entryPoints: [entry], outfile: join(bench.folder, 'site/page.js'), bundle: true });
  await bench.write('site/index.html', '<!doctype html><body style="margin:0"><script src="page.js"></script>');
  const planted = Object.values(COSTLY).flat();
  const [base, ...timed] = (await measure(bench, ['none', ...planted])) as [Measurement, ...Measurement[]];
  const costly = timed.map((head) => outcomeOf(head, base));
  const ordinary = (await measure(bench, ORDINARY, '--counts-only')).map((head) => outcomeOf(head, base));
  const felt = costly.filter(({ isFelt }) => isFelt);
  const [caught, passed] = [felt.filter(({ fails }) => fails).length, ordinary.filter(({ fails }) => !fails).length];
  const names = [...planted, ...ORDINARY];
  return [
    ...[...costly, ...ordinary].map(({ figures }, index) => ({ what: names[index] ?? '', measured: figures })),
    {
      what: `Edits that add ${formatMs(FELT.ms)} and 20% by the clock, and fail`,
      measured: `${caught} of ${felt.length}`,
      target: '19 in 20',
      met: felt.length > 0 && caught >= 0.95 * felt.length,
    },
    { what: 'Ordinary edits that pass', measured: `${passed} of ${ordinary.length}` },
  ];
}
