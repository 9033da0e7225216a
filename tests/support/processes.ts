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

/** A `--timeout` to wait out. On a busy machine it may end a page that is only slow, so the test's retry gets longer. */
export const shortTimeout = ({ task }) => (task.result.retryCount > 0 ? '20' : '4');
