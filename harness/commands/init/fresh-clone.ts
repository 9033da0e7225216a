import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { localPaths } from '../../revisions/dependencies.js';
import { largeFiles } from '../../revisions/large-files.js';
import { readManifest } from '../../revisions/manifest.js';
import { isIgnored } from '../../revisions/repository.js';
import { isWithin } from '../../system/paths.js';
import { posixPath } from '../../targets/project.js';
import type { WorkflowOptions } from './workflow-steps.js';

const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock'];

/** The tarballs that the package.json files in `folders` install from. */
export function tarballsOf(folders: string[]): string[] {
  const paths = folders.flatMap((folder) => {
    const manifest = readManifest(folder);
    return manifest ? localPaths([[folder, manifest]]) : [];
  });
  return [...new Set(paths)].filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Those of `files` that a commit of everything under `top` would lack. */
export async function leftOut(top: string, files: string[]): Promise<string[]> {
  const isLeft = await Promise.all(files.map((file) => !isWithin(top, file) || isIgnored(top, file)));
  return files.filter((_, index) => isLeft[index]);
}

/** What a plain checkout of the repository would not bring. */
export async function checkoutNeeds(top: string, installedAt: string, tarballs: string[]) {
  const lockfiles = LOCKFILES.map((name) => join(installedAt, name)).filter(existsSync);
  const large = (await largeFiles(top)).map((file) => join(top, file));
  return {
    workspace: posixPath(top, installedAt),
    ignoresLockfile: lockfiles.length > 0 && (await leftOut(top, lockfiles)).length === lockfiles.length,
    hasSubmodules: existsSync(join(top, '.gitmodules')),
    lfs: tarballs.some((path) => large.includes(path)) ? 'packages' : large.length > 0 ? 'assets' : undefined,
  } satisfies Partial<WorkflowOptions>;
}
