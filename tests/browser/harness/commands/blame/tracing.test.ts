import { expect, test } from 'vitest';
import { SERVED, WEB_SERVER } from '../../../../support/app-server.js';
import { inProcess } from '../../../../support/in-process.js';
import { leanConfig, PAINTER, pageScript } from '../../../../support/pages.js';
import { createRepository, snapshot } from '../../../../support/repository.js';

const settings = ({ boats = 2, far = 10, title = 'Sea' } = {}) =>
  `export const far = ${far};\n\nexport const boats = ${boats};\n\nexport const title = '${title}';\n`;
const page = pageScript("import { boats } from './settings.js';\nloop(() => paint(boats));");
const ONLY_WHERE = { site: { file: 'painter.js' }, message: expect.stringContaining('only where the cost shows') };

function harbour(files = {}) {
  const project = inProcess(
    createRepository({
      'framegate.config.js': leanConfig("targets: ['page.js']"),
      'painter.js': PAINTER,
      'page.js': page,
      'settings.js': settings(),
      ...files,
    }),
  );
  const fail = async (...args) => {
    const { status, stdout, stderr } = await project.framegate(...args, '--counts-only');
    expect(status, stdout + stderr).toBe(1);
    return { first: project.result().cases[0].diagnoses[0], trials: new Set(stderr.match(/trial \d+/g)).size };
  };
  return { ...project, fail };
}

test('run leads with the guilty edit since the baseline was written, and with none where the diff lacks it', async () => {
  const project = harbour();
  await project.framegate('run', '--update', '--counts-only');
  project.commit();
  // The harmless number grows more, so the first guess is wrong.
  project.commit({ 'settings.js': settings({ boats: 3, far: 1000 }) });
  project.write({ 'settings.js': settings({ boats: 3, far: 1000, title: 'Bay' }) });
  const before = snapshot(project.path('.git'));
  expect((await project.fail('run')).first).toMatchObject({
    site: { file: 'settings.js', line: 3 },
    blamed: true,
    message: expect.stringMatching(
      /boats = 3`: this edit makes 100% .* The cost shows at painter\.js:\d+, in `drawArrays`\.$/,
    ),
  });
  expect(snapshot(project.path('.git'))).toEqual(before);

  // The baseline is now out of date in the very commit that last wrote it.
  project.commit({ 'baselines/swiftshader/page.json': `${project.read('baselines/swiftshader/page.json')}\n` });
  project.write({ 'settings.js': settings({ boats: 3, far: 9000, title: 'Bay' }) });
  expect((await project.fail('run')).first).toMatchObject(ONLY_WHERE);
});

test('compare names a sole edit without a trial, and no edit for a rise that comes from an ignored file', async () => {
  const fetching = pageScript(
    "import { boats } from './settings.js';\nconst { ok } = await fetch('./dist/more.txt');\nloop(() => paint(ok ? 9 : boats));",
  );
  const project = harbour({
    'page.js': fetching,
    'framegate.config.js': leanConfig("targets: ['page.js'], allow: ['404']"),
  });
  project.write({ 'settings.js': `// Busier\n${settings({ boats: 5 })}`, 'README.md': 'Boats' });
  expect(await project.fail('compare', '--base', 'HEAD')).toMatchObject({
    first: { site: { file: 'settings.js', line: 4 }, blamed: true },
    trials: 0,
  });
  project.write({ 'settings.js': settings({ far: 1000 }), 'dist/more.txt': '' });
  expect((await project.fail('compare', '--base', 'HEAD')).first).toMatchObject(ONLY_WHERE);
});

test("run's trials have the working tree's login, and a note says why if none can be measured", async () => {
  const project = harbour({
    ...SERVED,
    '.gitignore': 'state.json\nunlocked\nbench-results\n',
    'public/main.js': page,
    'public/settings.js': settings(),
    'framegate.config.js': leanConfig(`${WEB_SERVER}, storageState: 'state.json'`),
  });
  project.write({ 'state.json': '{ "cookies": [] }', unlocked: '' });
  await project.framegate('run', '--update', '--counts-only');
  project.commit();
  project.write({ 'public/settings.js': settings({ boats: 3, far: 1000 }) });
  expect((await project.fail('run')).first).toMatchObject({ site: { line: 3 }, blamed: true });

  const needy = `import { accessSync } from 'node:fs';\naccessSync('unlocked');\n${SERVED['server.mjs']}`;
  project.commit({ 'server.mjs': needy, 'public/settings.js': settings() });
  await project.framegate('run', '--update', '--counts-only');
  project.commit({ 'baselines/swiftshader/index.json': `${project.read('baselines/swiftshader/index.json')}\n` });
  project.write({ 'public/settings.js': settings({ boats: 3, far: 1000 }) });
  expect((await project.fail('run')).first.blamed).toBeUndefined();
  expect(project.result().cases[0].notes.join()).toMatch(/search for the edit .* did not finish.*'unlocked'/s);
});
