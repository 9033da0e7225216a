import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { $ } from 'zx';
import { type MetricInfo, metricInfo } from '../harness/instruments/metrics.js';
import type { Gpu, Measurement, Run } from '../harness/model/result.js';
import { readResult } from '../harness/store/results.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { peakOfTree } from './tree-memory.js';

/** One line of the result. `met` is absent where a figure has no target. */
export interface Figure {
  what: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export interface MeshPage {
  meshes: number;
  shading?: number;
  steps?: number;
  side?: number;
  title?: string;
}

export interface Outcome {
  run: Run;
  seconds: number;
  /** Of 10^6 bytes, in framegate's own process. */
  megabytes: number;
  /** The megabytes of that and the browser's processes together, if they were weighed. */
  withBrowser: number;
}

interface Launch {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Whether unchanged cases may go unmeasured. */
  reuses?: boolean;
  /** Weighing takes some CPU time, so it is only done where it is the figure. */
  weighsBrowser?: boolean;
  /** Whether a case that cannot be measured is a figure, and not the benchmark's end. */
  countsErrors?: boolean;
}

export const BINARY = join(PACKAGE_ROOT, 'dist', 'harness', 'cli', 'main.js');
const PEAK_MEMORY = pathToFileURL(join(PACKAGE_ROOT, 'dist', 'benchmarks', 'peak-memory.js')).href;

const isExact = (info?: MetricInfo) => info?.kind === 'count' && !info.gate?.takesLeast;

/** All of a measurement that must repeat exactly, as text. */
export function countsOf(measurement: Measurement | undefined): string {
  const counts = Object.entries(measurement?.metrics ?? {}).filter(([metric]) => isExact(metricInfo(metric)));
  return JSON.stringify([measurement?.calls, counts]);
}

export const inSeconds = (seconds: number) => `${seconds.toPrecision(3)} s`;

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A temporary folder to measure in. */
export class Workbench {
  readonly folder: string;
  readonly gpu: Gpu;
  /** Replaces each benchmark's own number of repeats. */
  readonly runs: number | undefined;
  /** The folders of real apps to measure. */
  readonly apps: string[];

  constructor(folder: string, { gpu, runs, app = [] }: { gpu: Gpu; runs?: number; app?: string[] }) {
    this.folder = folder;
    this.gpu = gpu;
    this.runs = runs;
    this.apps = app.map((path) => resolve(process.env.INIT_CWD ?? '.', path));
  }

  /** The variable that gives a run a cache which no other benchmark has filled. */
  get ownCache(): NodeJS.ProcessEnv {
    return { FRAMEGATE_CACHE_DIR: `${this.folder}-cache` };
  }

  async write(path: string, content: string): Promise<void> {
    await mkdir(dirname(join(this.folder, path)), { recursive: true });
    await writeFile(join(this.folder, path), content);
  }

  configure(config: object): Promise<void> {
    return this.write('framegate.config.mjs', `export default ${JSON.stringify(config)};`);
  }

  /** Builds the three.js page as a static site, the same bytes for every tool, and returns its folder's name. */
  async meshPage(
    name: string,
    { meshes, shading = 0, steps = 0, side = 256, title = name }: MeshPage,
  ): Promise<string> {
    await build({
      entryPoints: [join(PACKAGE_ROOT, 'benchmarks/pages/meshes.ts')],
      outfile: join(this.folder, name, 'page.js'),
      bundle: true,
      sourcemap: true,
      define: {
        MESHES: `${meshes}`,
        SHADING: `${shading}`,
        STEPS: `${steps}`,
        SIDE: `${side}`,
        TITLE: JSON.stringify(title),
      },
    });
    await this.write(`${name}/index.html`, '<!doctype html><body style="margin:0"><script src="page.js"></script>');
    return name;
  }

  /** Runs the binary as a user would. The time is the whole process's. */
  async command(args: string[], out: string, { cwd = this.folder, ...launch }: Launch = {}): Promise<Outcome> {
    await mkdir(this.folder, { recursive: true });
    const memory = join(this.folder, 'peak-memory');
    const env = { ...process.env, CI: '', PEAK_MEMORY_FILE: memory, ...launch.env };
    const command = [process.execPath, '--import', PEAK_MEMORY, BINARY, ...args, '--out', out];
    const result = join(out, 'result.json');
    await rm(result, { force: true });
    const start = performance.now();
    const child = $({ cwd, env, nothrow: true, quiet: true })`${command}`;
    const ended = Promise.resolve(child).then(({ stdall }) => ({
      said: stdall,
      seconds: (performance.now() - start) / 1000,
    }));
    const peak = launch.weighsBrowser && child.pid ? await peakOfTree(child.pid, ended) : Number.NaN;
    const { said, seconds } = await ended;
    const run = existsSync(result) ? await readResult(result) : undefined;
    if (!run || (run.verdict === 'error' && !launch.countsErrors))
      throw new Error(`framegate ${args.join(' ')} could not measure:\n${said}`);
    const own = Number(await readFile(memory, 'utf8'));
    return { run, seconds, megabytes: own / 1e6, withBrowser: Math.max(own, peak) / 1e6 };
  }

  /** A command that measures, with no earlier results or history. */
  async framegate(args: string[], launch?: Launch): Promise<Outcome> {
    const out = join(this.folder, 'results');
    await rm(out, { recursive: true, force: true });
    return this.command([...args, '--gpu', this.gpu, ...(launch?.reuses ? [] : ['--no-cache'])], out, launch);
  }
}
