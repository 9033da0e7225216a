import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import type { Gpu, Measurement } from '../harness/model/result.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import type { Workbench } from './workbench.js';

export const VIEWPORT = { width: 1920, height: 1080 };

export interface Target {
  name: string;
  /** A folder that `buildSite` made. */
  target: string;
  path?: string;
  allow?: 'blank';
}

/** Bundles a module of pages/ into a folder that needs nothing else. */
export async function buildSite(bench: Workbench, folder: string, entry: string, options: BuildOptions): Promise<void> {
  const entryPoints = [join(PACKAGE_ROOT, 'benchmarks/pages', entry)];
  await build({ entryPoints, outfile: join(bench.folder, folder, 'page.js'), bundle: true, format: 'esm', ...options });
  await bench.write(
    `${folder}/index.html`,
    '<!doctype html><body style="margin:0"><script type="module" src="page.js"></script>',
  );
}

/** Framegate checks each page's adapter against `gpu`, and a page that it cannot measure is an error. */
async function measure(bench: Workbench, gpu: Gpu, config: object, flags: string[]): Promise<Map<string, Measurement>> {
  const file = `${gpu}.config.mjs`;
  await bench.write(file, `export default ${JSON.stringify({ viewport: VIEWPORT, ...config })};`);
  const { run } = await bench.command(
    ['run', '--no-cache', '--config', file, '--gpu', gpu, ...flags],
    join(bench.folder, gpu),
  );
  for (const { id, notes = [] } of run.cases) for (const note of notes) console.error(`${id} on ${gpu}: ${note}`);
  return new Map(run.cases.flatMap(({ id, head }) => (head ? [[id, head]] : [])));
}

const allBut = (...ids: string[]) => Object.fromEntries(ids.map((id) => [id, false]));

export function timeOnGpu(bench: Workbench, targets: Target[], warmup = 10): Promise<Map<string, Measurement>> {
  const config = {
    targets,
    frames: { warmup, measure: 25 },
    instruments: allBut('gpu-work', 'script', 'heap', 'picture'),
  };
  return measure(bench, 'hardware', config, []);
}

/** `config` gives the frames and the viewport. */
export function countOnSwiftShader(
  bench: Workbench,
  targets: Target[],
  config: object,
): Promise<Map<string, Measurement>> {
  const flags = ['--counts-only', '--timeout', '1800'];
  return measure(bench, 'swiftshader', { targets, instruments: allBut('heap'), ...config }, flags);
}

export function metricOf(measured: Map<string, Measurement>, name: string, metric: string): number {
  const value = measured.get(name)?.metrics[metric];
  if (value === undefined) throw new Error(`${name} has no ${metric}.`);
  return value;
}

export const NEEDS_GPU = [{ what: 'Against a real GPU', measured: 'not measured: needs --gpu hardware' }];
