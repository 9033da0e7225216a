import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from './repository.js';

const POINTER = 'version https://git-lfs.github.com/spec/';
const LARGEST_POINTER = 1024;

/** The files that Git LFS keeps, or will once they are added. */
export async function largeFiles(repository: string): Promise<string[]> {
  const { stdout } = await tryGit(repository, [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '-x',
    'node_modules',
    ':(attr:filter=lfs)',
  ]);
  return stdout.split('\0').filter(Boolean);
}

/** The tracked files that were checked out as LFS pointers, in place of their content. */
export async function pointerFiles(repository: string): Promise<string[]> {
  const { stdout } = await tryGit(repository, ['ls-files', '-z', ':(attr:filter=lfs)']);
  return stdout.split('\0').filter((file) => {
    const stats = lstatSync(join(repository, file), { throwIfNoEntry: false });
    return (
      stats?.isFile() &&
      stats.size < LARGEST_POINTER &&
      readFileSync(join(repository, file), 'latin1').startsWith(POINTER)
    );
  });
}

/** The user's LFS filter as git settings, without the flag that leaves pointers. None where LFS is not installed. */
export async function lfsSettings(repository: string): Promise<string[]> {
  const { stdout } = await tryGit(repository, ['config', '--get-regexp', '^filter\\.lfs\\.(smudge|process)$']);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => line.replace(' ', '=').replace(/ --skip\b/, ''));
}
