import { mkdirSync, readdirSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { HOLDER, isAlive, newHolder } from './holder.js';

const KINDS = ['browser', 'config', 'ci'] as const;
/** Older versions ended the name with six random characters. Those go after a day. */
const NAME = new RegExp(`^framegate-(?:${KINDS.join('|')})-(${HOLDER}|\\w{6})$`);

function attempt(removal: () => void): void {
  try {
    removal();
  } catch {
    // A dying browser may still hold files. A leftover temporary folder must not cost the run its result.
  }
}

/** Full Chrome keeps a socket in a temporary folder outside its profile, and leaves that folder when it is killed. */
function removeSocketFolder(profile: string): void {
  const folder = dirname(resolve(profile, readlinkSync(join(profile, 'SingletonSocket'))));
  // By name, since anyone can leave a link in a shared temporary folder.
  for (const name of ['SingletonSocket', 'SingletonCookie']) rmSync(join(folder, name), { force: true });
  rmdirSync(folder);
}

export function removeTempFolder(folder: string): void {
  attempt(() => removeSocketFolder(folder));
  attempt(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
}

/** Makes an empty, private folder, and removes those of any kind that killed runs left. */
export function newTempFolder(kind: (typeof KINDS)[number]): string {
  for (const name of readdirSync(tmpdir())) {
    const [path, holder] = [join(tmpdir(), name), NAME.exec(name)?.[1]];
    if (holder !== undefined && !isAlive(holder, path)) removeTempFolder(path);
  }
  const folder = join(tmpdir(), `framegate-${kind}-${newHolder()}`);
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}
