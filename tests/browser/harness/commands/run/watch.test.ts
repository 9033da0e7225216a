import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { casesOf, leanConfig, PAINTER, pageScript, scenarioSource } from '../../../../support/pages.js';
import { isRunning } from '../../../../support/processes.js';
import { createProject } from '../../../../support/project.js';
import { startWatch, until } from '../../../../support/watching.js';

const draws = (project, id) => casesOf(project)[id].head.metrics['frame.draws'];
const ownFolders = () => {
  const { root: TMPDIR } = createProject();
  return { TMPDIR, FRAMEGATE_CACHE_DIR: createProject().root };
};

test('each kind of input measures its cases again, errors pass, and Ctrl-C in a run leaves nothing', async () => {
  const linked = createProject({ 'package.json': '{"main":"index.js"}', 'index.js': 'export default 0;' });
  const project = createProject({
    'painter.js': PAINTER,
    'own.js': 'export default 1;',
    'node_modules/installed/index.js': 'export default 0;',
    'index.html': '<!doctype html><body><script type="module" src="a.js"></script>',
    'a.js': pageScript(`import own from './own.js'; import installed from 'installed'; import linked from 'linked';
      const reply = await fetch('extra.txt');
      const extra = reply.ok ? Number(await reply.text()) : 0;
      loop(() => paint(own + installed + linked + extra));`),
    'b.js': pageScript('loop(() => paint(1));'),
    'targets.js': `export default [{ target: 'index.html', allow: ['extra.txt'] }, 'b.js'];`,
    'framegate.config.js': `import targets from './targets.js';\n${leanConfig('targets')}`,
  });
  symlinkSync(linked.root, project.path('node_modules/linked'), 'junction');
  const env = ownFolders();
  const watch = startWatch(project, [], env);
  expect(await watch.next()).toContain('2 new');
  watch.press('u');
  expect(await watch.next()).toContain('Recorded 2 baselines');

  project.write({ 'notes.md': '', 'own.js~': '', 'own.js.tmp': 'export default 2;' });
  renameSync(project.path('own.js.tmp'), project.path('own.js'));
  const saved = await watch.next();
  expect(saved).toContain('RERUN  own.js\n');
  expect(saved).toMatch(/\? index .*Counting it again[\s\S]*1 failed, 1 passed \(1 unchanged\)/);
  expect(saved).toMatch(/Since the last save\n {2}index now fails.*\n(.*\n)*? +frame\.draws +1 → 2/);

  project.write({ 'node_modules/installed/index.js': 'export default 1;' });
  expect(await watch.next()).toMatch(/frame\.draws +2 → 3/);
  linked.write({ 'index.js': 'export default (;' });
  expect(await watch.next()).toMatch(/index\.js:1: Unexpected ";"/);
  linked.write({ 'index.js': "export { default } from './later.js';" });
  expect(await watch.next()).toContain('Could not resolve "./later.js"');
  linked.write({ 'later.js': 'export default 1;' });
  expect(await watch.next()).toMatch(/frame\.draws +3 → 4/);
  project.write({ 'extra.txt': '1' });
  expect(await watch.next()).toMatch(/frame\.draws +4 → 5/);

  rmSync(project.path('baselines/swiftshader/index.json'));
  expect(await watch.next()).toContain('index now has no baseline');
  project.write({ 'targets.js': 'export default [' });
  expect(await watch.next()).toContain('did not load');
  project.write({ 'targets.js': `export default ['b.js'];` });
  expect(await watch.next()).toContain('index is gone');

  const hang = async () => {
    const before = watch.output.stderr.length;
    project.write({ 'b.js': pageScript('loop(() => { for (;;); });') });
    await until(() => watch.output.stderr.includes('b: ', before));
  };
  await hang();
  project.write({ 'b.js': pageScript('loop(() => paint(1)); // Mended.') });
  expect(await watch.next()).toMatch(/Cancelled[\s\S]*1 passed/);
  await hang();
  const whole = project.read('bench-results/result.json');
  watch.child.kill('SIGINT');
  const { status, stdout } = await watch.done;
  expect(status).toBe(130);
  expect(stdout).not.toContain('\x1b');
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect(project.read('bench-results/result.json')).toBe(whole);
  expect(readdirSync(project.path('bench-results')).filter((name) => /unfinished|history/.test(name))).toEqual([]);
});

test('a build runs once for each save, its output starts no run, and a save ends it', async () => {
  const project = createProject({
    'src/painter.js': PAINTER,
    'src/main.js': pageScript('loop(() => paint(1));'),
    'src/index.html': '<!doctype html><body><script type="module" src="main.js"></script>',
    'builds.txt': '',
    'build.mjs': `import * as fs from 'node:fs';
      const isSlow = fs.readFileSync('src/main.js', 'utf8').includes('slow');
      fs.appendFileSync('builds.txt', process.pid + ' ');
      if (isSlow) await new Promise((go) => setTimeout(go, 600000));
      fs.rmSync('site', { recursive: true, force: true });
      fs.cpSync('src', 'site', { recursive: true });
      fs.writeFileSync('site/' + process.pid + '.js', '');`,
    'framegate.config.js': leanConfig(`build: 'node build.mjs', targets: ['site']`),
  });
  const builds = () => project.read('builds.txt').split(' ').filter(Boolean).map(Number);
  const watch = startWatch(project, [], ownFolders());
  await watch.next();
  project.edit('src/main.js', 'paint(1)', 'paint(2) /* slow */');
  await until(() => builds().length === 2);
  project.edit('src/main.js', 'paint(2) /* slow */', 'paint(3)');
  expect(await watch.next()).toMatch(/Cancelled[\s\S]*frame\.draws +1 → 3/);
  expect(isRunning(builds()[1])).toBe(false);
  project.edit('src/main.js', 'paint(3)', 'paint(3');
  expect(await watch.next()).toMatch(/SyntaxError: .*\(site\/main\.js:3\)/);
  watch.press('h');
  await until(() => watch.output.stdout.includes('Watch usage'));
  watch.press('q');
  expect((await watch.done).status).toBe(2);
  expect(builds(), watch.output.stdout).toHaveLength(4);
});

test('scenarios come and go, and the keys choose among them', async () => {
  const project = createProject({
    'painter.js': PAINTER,
    'framegate.config.js': leanConfig(),
  });
  const watch = startWatch(project, [], ownFolders());
  watch.child.stdin.write('unrelated text\n');
  expect(await watch.next()).toContain('There is no *.scenario.ts');
  mkdirSync(project.path('more'));
  const over = `expect: [{ metric: 'frame.draws', atMost: 1 }],`;
  project.write({
    'one.scenario.ts': scenarioSource('one', 'paint(1);'),
    'more/two.scenario.ts': scenarioSource('two', 'paint(2);', over).replace('./painter', '../painter'),
  });
  expect(await watch.next()).toContain('1 failed, 1 new');
  expect(draws(project, 'two')).toBe(2);
  watch.press('f');
  expect(await watch.next()).toContain('1 failed in');
  watch.press('p one');
  expect(await watch.next()).toContain('1 new (1 unchanged) in');
  watch.press('r');
  expect(await watch.next()).toContain('1 new in');
  watch.press('p');
  await watch.next();
  rmSync(project.path('more'), { recursive: true });
  expect(await watch.next()).toContain('two is gone');
  expect(existsSync(project.path('baselines'))).toBe(false);
});
