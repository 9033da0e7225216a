import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOLDER, isAlive, newHolder } from '../system/holder.js';

const PREFIX = 'framegate-browser-';
/** Older versions ended the name with six random characters. Those go after a day. */
const PROFILE = new RegExp(`^${PREFIX}(${HOLDER}|\\w{6})$`);

export function removeProfile(profile: string): void {
  try {
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // A dying browser may still hold files. A leftover temporary folder must not cost the run its result.
  }
}

/** Makes a folder for a browser's profile, and removes those that killed runs left. */
export function newProfile(): string {
  for (const name of readdirSync(tmpdir())) {
    const [path, holder] = [join(tmpdir(), name), PROFILE.exec(name)?.[1]];
    if (holder !== undefined && !isAlive(holder, path)) removeProfile(path);
  }
  const profile = join(tmpdir(), PREFIX + newHolder());
  mkdirSync(profile, { mode: 0o700 });
  return profile;
}
