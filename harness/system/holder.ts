import { createHash, randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { hostname } from 'node:os';

const DAY_MS = 86_400_000;
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

/** The pattern of `newHolder`'s names. */
export const HOLDER = '[0-9a-f]{8}-\\d+-[0-9a-f]{6}';

/** A name for a file or folder, by which a later run can tell whether this one is still going. */
export const newHolder = () => `${HOST}-${process.pid}-${randomUUID().slice(0, 6)}`;

export function isAlive(holder: string, path: string): boolean {
  const [host, pid] = holder.split('-');
  // A process on another machine cannot be asked.
  if (host !== HOST) return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
