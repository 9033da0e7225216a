import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runProgram } from '../../../../harness/revisions/program.js';
import { ServerProcess } from '../../../../harness/system/server-process.js';
import { isRunning } from '../../../support/processes.js';
import { createProject } from '../../../support/project.js';
import { until } from '../../../support/watching.js';

/** A program that holds the file `lock`, with its process id in it, and runs `onTerm` when it is first asked to end. */
const holder = (onTerm, listen = 'once') =>
  createProject({
    'holder.cjs': `const fs = require('node:fs');
      process.${listen}('SIGTERM', () => { ${onTerm} });
      fs.writeFileSync('pid', String(process.pid));
      fs.renameSync('pid', 'lock');
      setInterval(() => {}, 1000);`,
    'runner.cjs': `require('node:child_process').spawn('node', ['holder.cjs'], { detached: true });`,
  });
const RELEASE = `setTimeout(() => { fs.rmSync('lock'); process.exit(0); }, 30);`;

async function whenLocked(project) {
  await until(() => existsSync(project.path('lock')));
  return Number(project.read('lock'));
}

test.each(['node holder.cjs && echo', 'node runner.cjs'])(
  'a server run as `%s` gets to remove its lock',
  async (line) => {
    const project = holder(RELEASE);
    const server = new ServerProcess(line, { cwd: project.path('.'), env: process.env });
    await whenLocked(project);
    server.stop();
    expect(existsSync(project.path('lock'))).toBe(false);
  },
);

test('a server that will not end is killed', async () => {
  const project = holder('', 'on');
  const server = new ServerProcess('node runner.cjs', { cwd: project.path('.'), env: process.env });
  const pid = await whenLocked(project);
  expect(isRunning(pid)).toBe(true);
  server.stop();
  await until(() => !isRunning(pid));
});

test('a cancelled build gets to remove its lock, and has not succeeded though it exits with 0', async () => {
  const project = holder(RELEASE);
  const controller = new AbortController();
  const outcome = runProgram('node', ['holder.cjs'], { cwd: project.path('.'), signal: controller.signal });
  await whenLocked(project);
  controller.abort();
  expect([(await outcome).ok, existsSync(project.path('lock'))]).toEqual([false, false]);
});
