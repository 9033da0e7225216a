// Builds dist/ from the sources that changed. With --types it also writes the declarations.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Page code ships as one script each, so that a run does not pay for bundling it. */
const BUNDLES = {
  probe: 'harness/page/probe.ts',
  tasks: 'harness/page/tasks.ts',
  'doctor-page': 'harness/page/doctor-page.ts',
  calibration: 'harness/commands/calibrate/page/main.ts',
  report: 'reports/html/main.ts',
};
/** Each program's place in dist/ is public: workflows and CI scripts name it. */
const PROGRAMS = [
  { in: join('harness', 'cli', 'main.ts'), out: join('harness', 'cli', 'main') },
  { in: join('action', 'main.ts'), out: join('ci', 'github', 'main') },
];
const PAGE_CODE =
  /^(harness.page|harness.instruments.[\w-]+.page|harness.commands.(init.starters|calibrate.page)|reports.html|benchmarks.*[\\/]pages)[\\/]/;

/** @param {string} folder */
const filesIn = (folder) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file))
    : [];
/** @param {string} file */
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
/** @param {string} source */
const outputOf = (source) => join('dist', source.replace(/\.ts$/, '.js'));

const sources = ['harness', 'reports', 'renderer', 'action', 'ci', 'benchmarks']
  .flatMap(filesIn)
  .filter((file) => /(?<!\.d)\.(ts|css)$/.test(file));
const modules = sources.filter((file) => !PAGE_CODE.test(file) && !PROGRAMS.some((program) => program.in === file));
const newest = Math.max(...[...sources, 'package-lock.json'].map(modified));
const staleModules = modules.filter((file) => modified(file) > modified(outputOf(file)));
const staleBundles = Object.entries(BUNDLES).filter(
  ([name, entry]) => existsSync(entry) && newest > modified(`dist/bundles/${name}.js`),
);
const programs = PROGRAMS.map(({ out }) => join('dist', `${out}.js`));
const isProgramStale = programs.some((program) => newest > modified(program));

const outputs = new Set([...modules.map(outputOf), ...programs]);
for (const file of filesIn('dist')) {
  if (file.endsWith('.js') && !outputs.has(file) && !file.startsWith(join('dist', 'bundles'))) rmSync(file);
}

if (staleModules.length + staleBundles.length > 0 || isProgramStale) {
  console.error('framegate: building dist/');
  const { build } = await import('esbuild');
  const { bundlePageCode, bundlePrograms, probeEntry } = await import('./bundle.mjs');
  await Promise.all([
    build({ entryPoints: staleModules, outdir: 'dist', outbase: '.', format: 'esm', target: 'node20' }),
    ...staleBundles.map(([name, entry]) => bundlePageCode(name, name === 'probe' ? probeEntry(entry) : entry)),
    isProgramStale && bundlePrograms(PROGRAMS),
  ]);
  chmodSync('dist/harness/cli/main.js', 0o755);
}

if (process.argv.includes('--types')) {
  for (const project of ['tsconfig.node.json', 'tsconfig.dom.json']) {
    const emit = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--outDir', 'dist'];
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', project, ...emit], { stdio: 'inherit' });
  }
  // Only the declarations that the package's exports lead to are kept.
  const declarations = filesIn('dist').filter((file) => /\.d\.m?ts$/.test(file));
  const exported = Object.values(JSON.parse(readFileSync('package.json', 'utf8')).exports);
  const { globSync } = await import('tinyglobby');
  const used = new Set(globSync(exported.flatMap(({ types }) => types ?? [])).map((file) => join(file)));
  for (const file of used) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/["'](\.[^"']*)\.js["']/g)) {
      used.add(join(file, '..', `${path}.d.ts`));
    }
  }
  for (const file of declarations) if (!used.has(file)) rmSync(file);
  // Puppeteer's `Page`, which a config's actions get, needs the DOM's types, and a Node project has not loaded them.
  const index = 'dist/harness/index.d.ts';
  writeFileSync(index, `/// <reference lib="dom" />\n${readFileSync(index, 'utf8')}`);
}
