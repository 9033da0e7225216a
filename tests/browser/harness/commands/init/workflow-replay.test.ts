import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scaffold } from '../../../../../harness/commands/init/scaffold.js';
import { IS_END_TO_END } from '../../../../support/in-process.js';
import { leanConfig } from '../../../../support/pages.js';
import { createProject, REPOSITORY } from '../../../../support/project.js';
import { pack, startRegistry } from '../../../../support/registry.js';
import { createRepository } from '../../../../support/repository.js';
import { APP, codeBlocks, shell } from '../../../../support/user-app.js';

const ACTION = readFileSync(join(REPOSITORY, 'action.yml'), 'utf8');
const PROGRAM = 'dist/ci/github/main.js';
// Like the real package, it needs one that has an install script. Its program is this repository's.
const TARBALL = pack({
  name: 'framegate',
  version: '0.1.0',
  type: 'module',
  dependencies: { esbuild: '1.0.0' },
  sources: { 'action.yml': ACTION, [PROGRAM]: `import '${pathToFileURL(join(REPOSITORY, PROGRAM))}';` },
});
const registry = await startRegistry([{ name: 'esbuild', version: '1.0.0', scripts: { postinstall: 'exit 0' } }]);
// The real corepack would change this machine, and download the managers that node_modules already has.
const tools = createProject({ corepack: '#!/bin/sh\n', 'git-lfs': '#!/bin/sh\necho "$@"\n' });
for (const name of ['corepack', 'git-lfs']) chmodSync(tools.path(name), 0o755);
const ENV = {
  ...registry.env,
  npm_config_offline: 'false',
  npm_config_audit: 'false',
  PATH: [tools.root, join(REPOSITORY, 'node_modules/.bin'), process.env.PATH].join(delimiter),
};

/** A step's one-line value, or its block. */
const field = (step, key) =>
  new RegExp(`^( *)(?:- )?${key}: (?:\\|((?:\\n\\1 +.*)+)|(.*))`, 'm')
    .exec(step)
    ?.slice(2)
    .join('')
    .replace(/^'(.*)'$/, '$1');
const jobsOf = (yaml) =>
  yaml
    .split(/^ {4}steps:\n/m)
    .slice(1)
    .map((job) => job.split(/^(?= {6}- )/m));

/** Runs a job's shell steps on a fresh clone as a runner would. Resolves to their output, and a call of its action. */
async function replay(app, steps, env) {
  const clone = createProject();
  const temp = createProject();
  const run = (script, folder = '', more = {}) => {
    const line = `bash -eo pipefail "${temp.write({ 'step.sh': script }).path('step.sh')}"`;
    return shell({ root: clone.path(folder), env: { ...ENV, ...app.env, CI: 'true', ...env, ...more } }, line);
  };
  app.git('clone', ...(field(steps[0], 'submodules') ? ['--recurse-submodules'] : []), app.root, clone.root);
  let printed = '';
  for (const step of steps.filter((each) => field(each, 'run'))) {
    const { status, stdout, stderr } = await run(field(step, 'run'), field(step, 'working-directory'));
    expect(status, step + stdout + stderr).toBe(0);
    printed += stdout;
  }
  const last = steps.at(-1);
  expect(clone.read(`${field(last, 'uses')}/action.yml`)).toBe(ACTION);
  const act = () =>
    run(field(ACTION, 'run'), field(last, 'working-directory'), {
      COMMAND: field(last, 'command'),
      ARGUMENTS: '--base origin/main --counts-only',
      FRAMEGATE_SHARD: '1/1',
      FRAMEGATE_BLAME_BUDGET: '0',
      GITHUB_ACTION_PATH: clone.path(field(last, 'uses')),
      GITHUB_OUTPUT: temp.path('output'),
      RUNNER_TEMP: temp.root,
    });
  return { clone, printed, act };
}

const installLine = (manager) =>
  codeBlocks('docs/troubleshooting.md', 'sh')[0]
    .split('\n')
    .find((line) => line.startsWith(`${manager} `));
const USUAL = 'node_modules/\n*.tgz\ndist\n';
const WORKSPACE = { 'package.json': '{ "private": true, "workspaces": ["web"] }' };
const QUICK = ['npm', 'pnpm', 'yarn'].map((manager) => [manager, 'at the top', '', {}]);
const FURTHER = [
  ['npm', 'in a workspace', 'web', WORKSPACE],
  ['pnpm', 'in a workspace', 'web', { 'package.json': '{}', 'pnpm-workspace.yaml': 'packages: [web]\n' }],
  ['yarn', 'in a workspace', 'web', WORKSPACE],
  ...['npm', 'pnpm', 'yarn'].map((manager) => [
    manager,
    'with an ignored lockfile',
    '',
    { '.gitignore': `${USUAL}*lock*\n` },
  ]),
];

test.each([...QUICK, ...(IS_END_TO_END ? FURTHER : [])])(
  '%s %s: the workflows run on a fresh clone',
  async (manager, _, folder, files) => {
    const own = {
      ...APP,
      'package.json': '{ "name": "shop", "version": "1.0.0" }',
      'framegate.config.ts': leanConfig(`targets: ['index.html']`),
      'framegate-0.1.0.tgz': TARBALL,
    };
    const inFolder = Object.entries(own).map(([path, content]) => [join(folder, path), content]);
    const app = createRepository({ '.gitignore': USUAL, ...files, ...Object.fromEntries(inFolder) });
    const added = await shell({ root: app.path(folder), env: ENV }, installLine(manager));
    expect(added.status, added.stdout + added.stderr).toBe(0);
    const { changes } = await scaffold(app.path(folder));
    app.commit();
    app.git('switch', '--create', 'feature');
    // With other settings than the head's, the base is installed too.
    app.edit(join(folder, 'src/main.js'), 'paint(2)', 'paint(3)');
    app.commit({ '.npmrc': 'fund=false\n' });

    const [measure, ...others] = changes
      .filter(({ file }) => file.endsWith('.yml'))
      .flatMap(({ file }) => jobsOf(app.read(join(folder, file))))
      .filter((steps) => field(steps[0], 'uses').startsWith('actions/checkout'));
    const scripts = (steps) => steps.flatMap((step) => field(step, 'run') ?? []);
    expect(others.map(scripts)).toEqual(Array(4).fill(scripts(measure)));
    const { act } = await replay(app, measure);
    if (!IS_END_TO_END) return;
    const { status, stdout, stderr } = await act();
    expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/frame\.draws 2 → 3/)]);
  },
);

test("a project's submodules and LFS files reach the jobs that measure, and a re-run has a Pages artifact of its own", async () => {
  const app = createRepository({
    'package.json': '{}',
    '.gitattributes': '*.glb filter=lfs',
    'ship.glb': '',
    'tools/framegate/action.yml': ACTION,
  });
  app.git('submodule', 'add', createRepository({ 'sky.png': 'sky' }).root, 'assets');
  await scaffold(app.root);
  const base = app.commit();
  app.git('switch', '--create', 'feature');
  app.commit();
  const [pullRequest, nightly] = ['pull-request', 'nightly'].map((name) =>
    app.read(`.github/workflows/framegate-${name}.yml`),
  );
  const [[measure, report], [night, , pages]] = [pullRequest, nightly].map(jobsOf);
  expect([measure, night, report].map(([checkout]) => field(checkout, 'lfs'))).toEqual(['true', 'true', undefined]);
  const queued = app.git('rev-parse', 'HEAD');
  for (const [steps, fetched, event] of [
    [measure, `fetch origin ${base}\n`],
    [measure, `fetch origin ${queued}\n`, { GITHUB_BASE_REF: '', QUEUE_BASE: queued }],
    [night, 'fetch --recent origin\n'],
  ]) {
    const env = { GITHUB_BASE_REF: 'main', GITHUB_SERVER_URL: 'https://git.example', TOKEN: 'token', ...event };
    const { clone, printed } = await replay(app, [...steps.slice(0, 2), '- uses: ./tools/framegate'], env);
    expect([printed, clone.read('assets/sky.png')]).toEqual([fetched, 'sky']);
  }
  const uploaded = field(pages.at(-2), 'name');
  expect([uploaded, field(pages.at(-1), 'artifact_name')]).toEqual([
    expect.stringContaining('github.run_attempt'),
    uploaded,
  ]);
});
