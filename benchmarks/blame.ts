// How long `framegate blame` takes to find one costly edit among the 16 hunks of a change to the tutorial's app.
import { cp, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { $ } from 'zx';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { installPackages } from './packages.js';
import { type Figure, inSeconds, Workbench } from './workbench.js';

const APP = join(PACKAGE_ROOT, 'examples', 'harbour');
const TARGET_SECONDS = 20;
/** It runs once and makes every frame dearer, so no call stack of a frame holds it. */
const GUILTY = { file: 'sea.js', line: 9 };
/** By file, what each hunk replaces and with what. Every one changes the bytes that the page is sent. */
const HUNKS: Record<string, [string, string][]> = {
  'boats.js': [
    ['0xd9453a, 0xf2a93b]', '0x3a7bd9, 0xf2a93b]'],
    ['0xffffff, 1.3', '0xfff8e8, 1.3'],
    ['0.1 * seconds', '0.12 * seconds'],
    ['0.1 * Math.sin', '0.08 * Math.sin'],
  ],
  'daylight.js': [
    ['0xfbe3c8', '0xfbe0c0'],
    ['27, 50', '28, 52'],
    ['normalBias = 0.08', 'normalBias = 0.07'],
  ],
  'island.js': [
    ['0xffdd66', '0xffe070'],
    ['0x2e7d55', '0x2e8058'],
    ['0xf0d9a0', '0xf2dca6'],
  ],
  'main.js': [
    ['1, 1, 100', '1, 1, 110'],
    ["'pointer' :", "'grab' :"],
  ],
  'sea.js': [
    ['0.16 *', '0.17 *'],
    ['32, 32', '96, 96'],
    [
      "name = 'sea';\n  sea.receiveShadow = true;\n  return sea;",
      "name = 'sea';\n  sea.receiveShadow = true;\n  return sea.translateY(0.01);",
    ],
  ],
  'shapes.js': [['mesh.position.y = y', 'mesh.position.setY(y)']],
};

/** Vite's build as `init` sets it up. It adds its seconds to the file that BUILD_LOG names. */
const BUILD = `import { appendFileSync } from 'node:fs';
import { build } from 'vite';
await build({ build: { sourcemap: true, outDir: '.framegate/site', emptyOutDir: true } });
appendFileSync(process.env.BUILD_LOG, process.uptime() + '\\n');`;

const SETUPS = {
  "built by Vite, apart from Vite's time": { build: 'node build.js', targets: ['.framegate/site'] },
  'bundled by framegate': { targets: ['index.html'] },
};

async function writeChange(bench: Workbench, config: object): Promise<void> {
  const { dependencies, devDependencies } = JSON.parse(await readFile(join(APP, 'package.json'), 'utf8'));
  await cp(APP, bench.folder, { recursive: true });
  const modules = await installPackages({ ...dependencies, ...devDependencies });
  await symlink(modules, join(bench.folder, 'node_modules'), 'junction');
  await bench.write('.gitignore', 'node_modules\n.framegate\nresults\npeak-memory\n');
  await bench.write('build.js', BUILD);
  await bench.configure(config);
  const run = $({ cwd: bench.folder, quiet: true });
  await run`git init && git add --all`;
  await run`git -c user.name=Bench -c user.email=bench@example.com -c commit.gpgsign=false commit --message Start`;
  for (const [file, hunks] of Object.entries(HUNKS)) {
    const text = await readFile(join(APP, 'src', file), 'utf8');
    const stray = hunks.find(([from]) => !text.includes(from));
    if (stray) throw new Error(`The app's ${file} no longer holds ${stray[0]}.`);
    await bench.write(
      `src/${file}`,
      hunks.reduce((edited, [from, to]) => edited.replace(from, to), text),
    );
  }
}

export async function blame({ folder, gpu }: Workbench): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [index, [setup, config]] of Object.entries(SETUPS).entries()) {
    const bench = new Workbench(join(folder, `app-${index}`), { gpu });
    await writeChange(bench, config);
    // The cache starts empty, so nothing comes from an earlier run.
    const env = { FRAMEGATE_CACHE_DIR: join(folder, `cache-${index}`), BUILD_LOG: join(folder, `builds-${index}`) };
    const { run, seconds } = await bench.framegate(['blame', '--base', 'HEAD'], { env, reuses: true });
    const builds = 'build' in config ? (await readFile(env.BUILD_LOG, 'utf8')).split('\n').map(Number) : [];
    const own = seconds - sum(builds);
    const { file, line } = run.cases[0]?.diagnoses?.find(({ blamed }) => blamed)?.site ?? {};
    const isFound = file === `src/${GUILTY.file}` && line === GUILTY.line;
    figures.push({
      what: `\`blame\` over ${Object.values(HUNKS).flat().length} hunks of the tutorial's app, ${setup}`,
      measured: `${isFound ? 'found' : 'not found'} in ${inSeconds(own)}`,
      target: `${TARGET_SECONDS} s`,
      met: isFound && own <= TARGET_SECONDS,
    });
  }
  return figures;
}
