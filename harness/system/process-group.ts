import { spawn } from 'node:child_process';

/** Kills the process group that `leader` began, whose members may have outlived it. Windows has no such groups. */
export function killGroup(leader: number | undefined, signal: NodeJS.Signals = 'SIGKILL'): void {
  try {
    if (leader !== undefined && process.platform !== 'win32') process.kill(-leader, signal);
  } catch {
    // They have gone already.
  }
}

/**
 * Kills `leader`'s group if this process dies first, even by SIGKILL: a shell waits on a pipe, which then closes
 * without a line. The returned function stands it down.
 */
export function tieGroup(leader: number | undefined): () => void {
  if (leader === undefined || process.platform === 'win32') return () => {};
  const script = 'read -r _ || kill -s KILL -- "-$0"';
  const guard = spawn('/bin/sh', ['-c', script, String(leader)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  for (const source of [guard, guard.stdin]) source.on('error', () => {});
  return () => guard.stdin.end('\n');
}
