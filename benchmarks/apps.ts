// How long a real app waits for its first baseline, and for a later verdict.
import { cp, symlink } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { loadConfig } from '../harness/targets/config-file.js';
import { within } from './bare.js';
import { type Figure, inSeconds, Workbench } from './workbench.js';

const CONFIG = 'without-build.config.ts';
const LEFT_OUT = /^(\.git|node_modules|bench-results|baselines[\\/](?!network).+)$/;

/** Copies a built app without its baselines, and gives it a config that does not build. */
async function copyApp(app: string, bench: Workbench): Promise<void> {
  const { configName } = await loadConfig(app);
  if (!configName) throw new Error(`${app} has no config. Run \`framegate init\` there, which also builds it.`);
  await cp(app, bench.folder, { recursive: true, filter: (path) => !LEFT_OUT.test(relative(app, path)) });
  await symlink(join(app, 'node_modules'), join(bench.folder, 'node_modules'), 'junction');
  await bench.write(
    CONFIG,
    `import config from './${configName}';\nconst { build, ...rest } = config;\nexport default rest;`,
  );
}

export async function apps({ folder, gpu, apps }: Workbench): Promise<Figure[]> {
  if (apps.length === 0) return [{ what: 'Real apps', measured: 'none was given with `--app`' }];
  const figures: Figure[] = [];
  for (const [index, app] of apps.entries()) {
    const bench = new Workbench(join(folder, `app-${index}`), { gpu });
    await copyApp(app, bench);
    // A first baseline has no shaders cached.
    const env = { FRAMEGATE_CACHE_DIR: join(folder, `cache-${index}`) };
    for (const [what, limit, ...flags] of [
      ['a first baseline', 120, '--update'],
      ['a later run', 60],
    ] as const) {
      const { run, seconds } = await bench.framegate(['run', '--config', CONFIG, ...flags], { env });
      const { target, met } = await within(bench, limit, seconds);
      figures.push({
        what: `${basename(app)}, apart from its build: ${what}`,
        measured: `${run.verdict} in ${inSeconds(seconds)}`,
        target,
        met: met && run.verdict === 'pass',
      });
    }
  }
  return figures;
}
