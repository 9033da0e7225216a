import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { historyCommand } from '../../../benchmarks/history/command.js';
import { asProgram } from '../../support/in-process.js';
import { only, PAINTER, pageScript, smallConfig } from '../../support/pages.js';
import { createProject, outsideCi } from '../../support/project.js';
import { createRepository, snapshot } from '../../support/repository.js';

const drawing = (count) => ({ 'page.js': pageScript(`loop(() => paint(${count}));`) });

test('a replay fails a rise once, passes what the page does not load, and goes on from its saved steps', async () => {
  const app = createRepository({ 'painter.js': PAINTER, ...drawing(3) });
  app.commit(drawing(9), 'Draw more');
  const last = app.commit({ 'README.md': 'Triangles' }, 'Describe it');
  const before = snapshot(app.root);
  const work = createProject({
    'framegate.config.js': smallConfig(
      `install: 'echo > ../installed', targets: ['page.js'], instruments: ${JSON.stringify(only('calls'))}`,
    ),
  });
  const replay = (...flags) => {
    const args = [app.root, '--config=framegate.config.js', '--out=out', '--base=~2', ...flags];
    return asProgram(() => historyCommand().parseAsync(args, { from: 'user' }), { cwd: work.root, env: outsideCi() });
  };

  const { status, stdout } = await replay();
  expect(stdout).toMatch(/^fail +\w+ Draw more \(baseline recorded\)$/m);
  expect(stdout).toMatch(/frame\.draws 3 → 9.*→ .*painter\.js/s);
  expect(stdout).toMatch(/^pass +\w+ Describe it \(loads the same bytes\)$/m);
  expect([status, existsSync(work.path('out/installed'))]).toEqual([0, true]);
  expect(snapshot(app.root)).toEqual(before);
  expect(await replay()).toMatchObject({ status: 0, stdout });

  const saved = `out/commits/${last}/step.json`;
  const step = JSON.parse(work.read(saved));
  step.run.cases[0].head.metrics['frame.draws'] = 20;
  work.write({ [saved]: JSON.stringify(step) });
  expect(await replay('--rejudge')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Describe it (loads the same bytes, FALSE ALARM'),
  });
});
