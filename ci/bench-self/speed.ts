// How long runs take, and how that grows.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'simple-statistics';
import { $ } from 'zx';
import { resolveBrowser } from '../../harness/browser/find.js';
import { flagsFor } from '../../harness/browser/launch.js';
import { PACKAGE_ROOT } from '../../harness/bundles.js';
import { metricInfo } from '../../harness/model/metrics.js';
import type { Run } from '../../harness/model/result.js';
import { type Figure, inSeconds, secondsFor, type Workbench } from './workbench.js';

const BARE_SCRIPT = fileURLToPath(new URL('./bare-script.js', import.meta.url));
const MEMORY_MB = 500;

export async function overhead(bench: Workbench): Promise<Figure[]> {
  const page = await bench.meshPage('four-hundred', { meshes: 400 });
  const bareCommand = [
    process.execPath,
    BARE_SCRIPT,
    join(bench.folder, page),
    await resolveBrowser(),
    ...flagsFor(bench.gpu, 'count'),
  ];
  const [bare, counted]: [number[], number[]] = [[], []];
  while (bare.length < (bench.runs ?? 5)) {
    bare.push(await secondsFor(() => $`${bareCommand}`));
    counted.push((await bench.framegate(['run', page, '--counts-only'])).seconds);
  }
  const ratio = median(counted) / median(bare);
  const measured = `${inSeconds(median(counted))} against ${inSeconds(median(bare))}: ${ratio.toFixed(2)} times`;
  return [
    {
      what: "A 400-mesh page's count run, against a bare Puppeteer script",
      measured,
      target: '1.25 times',
      met: ratio <= 1.25,
    },
  ];
}

export async function suite(bench: Workbench): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [what, limit, ...flags] of [
    ['counts', 75, '--counts-only'],
    ['counts and times', 200],
  ] as const) {
    const { run, seconds, megabytes } = await bench.framegate(['run', ...flags], PACKAGE_ROOT);
    const measured = `${inSeconds(seconds)} for ${run.cases.length} cases, in ${megabytes.toFixed(0)} MB`;
    figures.push({ what: `The shipped suite: ${what}`, measured, target: `${limit} s`, met: seconds <= limit });
  }
  return figures;
}

export async function unchanged(bench: Workbench): Promise<Figure[]> {
  const counted = await bench.framegate(['run', '--counts-only'], PACKAGE_ROOT);
  const compared = await bench.framegate(['compare', '--base', 'HEAD'], PACKAGE_ROOT);
  const ratio = compared.seconds / counted.seconds;
  const measured = `${inSeconds(compared.seconds)} against ${inSeconds(counted.seconds)}: ${ratio.toFixed(2)} times`;
  const what = '`compare --base HEAD` on the unchanged suite, against counting it';
  return [{ what, measured, target: '2.2 times', met: ratio <= 2.2 }];
}

function countsOf({ cases }: Run): string {
  const isCount = ([metric]: [string, number]) => metricInfo(metric)?.kind === 'count';
  return JSON.stringify(
    cases.map(({ id, head }) => [id, head?.calls, Object.entries(head?.metrics ?? {}).filter(isCount)]),
  );
}

export async function repeatability(bench: Workbench): Promise<Figure[]> {
  const runs: string[] = [];
  while (runs.length < (bench.runs ?? 10))
    runs.push(countsOf((await bench.framegate(['run', '--counts-only'], PACKAGE_ROOT)).run));
  const same = runs.filter((counts) => counts === runs[0]).length;
  const met = same === runs.length && same >= 10;
  return [
    { what: 'Runs of the suite with identical counts', measured: `${same} of ${runs.length}`, target: '10 of 10', met },
  ];
}

export async function scaling(bench: Workbench): Promise<Figure[]> {
  const count = async ({ cases = 1, frames = 10, meshes = 50 }) => {
    const target = await bench.meshPage('scaled', { meshes });
    const targets = Array.from({ length: cases }, (_, index) => ({ target, name: `page-${index}` }));
    const config = { targets, frames: { warmup: 2, measure: frames }, viewport: { width: 256, height: 256 } };
    await bench.write('scaled.config.ts', `export default ${JSON.stringify(config)};`);
    return bench.framegate(['run', '--counts-only', '--config', 'scaled.config.ts']);
  };
  const figures: Figure[] = [];
  for (const [name, size] of [
    ['cases', 10],
    ['frames', 60],
    ['meshes', 500],
  ] as const) {
    const [small, large] = [await count({ [name]: size }), await count({ [name]: size * 10 })];
    figures.push({
      what: `From ${size} to ${size * 10} ${name}`,
      measured: `${inSeconds(small.seconds)} to ${inSeconds(large.seconds)}; ${small.megabytes.toFixed(0)} to ${large.megabytes.toFixed(0)} MB`,
      target: `10 times as long; ${MEMORY_MB} MB`,
      met: large.seconds <= 10 * small.seconds && large.megabytes < MEMORY_MB,
    });
  }
  return figures;
}
