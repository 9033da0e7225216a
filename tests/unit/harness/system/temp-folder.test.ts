import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, vi } from 'vitest';
import { newTempFolder, removeTempFolder } from '../../../../harness/system/temp-folder.js';
import { createProject, REPOSITORY } from '../../../support/project.js';

const DIE = "process.kill(process.pid, 'SIGKILL');";

it('removes the folders of a killed run and a killed CI job, and no others', async () => {
  const temp = createProject({ 'framegate-notes/file': '' });
  const dying = createProject({ 'framegate.config.js': DIE });
  vi.stubEnv('TMPDIR', temp.root);
  const inUse = basename(newTempFolder('ci'));
  const left = () => readdirSync(temp.root).filter((name) => ![inUse, 'framegate-notes'].includes(name));

  await dying.start(['run'], { TMPDIR: temp.root }).done;
  expect(left()).toContainEqual(expect.stringMatching(/^framegate-config-/));

  const scratch = pathToFileURL(join(REPOSITORY, 'dist/action/scratch.js'));
  const job = `import('${scratch}').then(({ scratchFolder }) => { scratchFolder(); ${DIE} })`;
  await once(spawn(process.execPath, ['-e', job]), 'exit');
  expect(left()).toEqual([expect.stringMatching(/^framegate-ci-/)]);

  const own = basename(newTempFolder('browser'));
  expect(readdirSync(temp.root).sort()).toEqual([own, inUse, 'framegate-notes']);
});

it.each([
  ['SingletonCookie', []],
  ['notes.txt', ['sockets', 'sockets/notes.txt']],
])("removes the socket that a killed Chrome's profile links to, and only Chrome's files: %s", (beside, left) => {
  const temp = createProject({ 'profile/Preferences': '', 'sockets/SingletonSocket': '', [`sockets/${beside}`]: '' });
  symlinkSync(temp.path('sockets/SingletonSocket'), temp.path('profile/SingletonSocket'));
  removeTempFolder(temp.path('profile'));
  expect(readdirSync(temp.root, { recursive: true })).toEqual(left);
});
