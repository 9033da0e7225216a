import { existsSync, readFileSync } from 'node:fs';

/** A process that has ended, and that nobody has waited for yet, is not running. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}
