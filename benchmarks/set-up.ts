// How long a new user waits from `init` to a first baseline, with no edit to the config.
import { cp, symlink } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { $ } from 'zx';
import { buildProject } from '../harness/pipeline/build.js';
import { loadProject } from '../harness/targets/project.js';
import { within } from './bare.js';
import { BINARY, type Figure, inSeconds, secondsFor, Workbench } from './workbench.js';

const LEFT_OUT = /^(\.git|\.framegate|node_modules|bench-results|baselines|framegate\.config\.\w+)$/;

async function initToBaseline(bench: Workbench, name: string): Promise<Figure> {
  // Under CI, a request to another host is refused, so no download is timed.
  const env = { ...bench.ownCache, CI: '1' };
  const init = await secondsFor(
    () => $({ cwd: bench.folder, env: { ...process.env, ...env }, quiet: true })`${process.execPath} ${BINARY} init`,
  );
  const { run, seconds } = await bench.framegate(['run', '--update'], { env, reuses: true });
  // Each of the two commands has built the app once.
  const project = await loadProject({ cwd: bench.folder });
  const build = await secondsFor(() => buildProject({ project, progress: () => {} }));
  const total = init + seconds - 2 * build;
  const { target, met } = await within(bench, run.cases.length > 1 ? 300 : 60, total);
  return {
    what: `${name}: from \`init\` to a baseline, apart from its builds`,
    measured: `${run.cases.length} recorded in ${inSeconds(total)}, of which \`init\` took ${inSeconds(init - build)}`,
    target,
    met: met && run.verdict === 'pass',
  };
}

export async function setUpPage(bench: Workbench): Promise<Figure[]> {
  await bench.meshPage('.', { meshes: 400, title: 'app' });
  await bench.write('package.json', '{ "name": "app" }');
  return [await initToBaseline(bench, 'A three.js app of one page')];
}

export async function setUpApps({ folder, gpu, apps }: Workbench): Promise<Figure[]> {
  if (apps.length === 0) return [{ what: 'Setting real apps up', measured: 'none was given with `--app`' }];
  const figures: Figure[] = [];
  for (const [index, app] of apps.entries()) {
    const bench = new Workbench(join(folder, `app-${index}`), { gpu });
    await cp(app, bench.folder, { recursive: true, filter: (path) => !LEFT_OUT.test(relative(app, path)) });
    await symlink(join(app, 'node_modules'), join(bench.folder, 'node_modules'), 'junction');
    figures.push(await initToBaseline(bench, basename(app)));
  }
  return figures;
}
