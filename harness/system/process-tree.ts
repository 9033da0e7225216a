// Finds and ends the processes that a command started.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { group } from 'd3-array';
import { killGroup } from './process-group.js';

const GRACE_MS = 1000;
const POLL_MS = 5;

/** Each process as its id, its state, its parent's id and its group's. A small Linux image has no `ps`. */
function processRows(): string[] {
  if (process.platform !== 'linux')
    return (spawnSync('ps', ['-A', '-o', 'pid=,state=,ppid=,pgid='], { encoding: 'utf8' }).stdout ?? '').split('\n');
  return readdirSync('/proc')
    .filter(Number)
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/\(.*\)/s, '');
      } catch {
        // It has just ended.
        return [];
      }
    });
}

/** The process groups that still run among these and their descendants. Task runners put each task in one of its own. */
export function groupsFrom(leaders: readonly number[]): number[] {
  const all = (process.platform === 'win32' ? [] : processRows()).flatMap((row) => {
    const [pid, state = 'Z', parent, leader] = row.trim().split(/\s+/);
    return state.startsWith('Z') ? [] : { pid: Number(pid), parent: Number(parent), leader: Number(leader) };
  });
  const children = group(all, ({ parent }) => parent);
  const family = new Set(all.filter(({ leader }) => leaders.includes(leader)));
  for (const { pid } of family) for (const child of children.get(pid) ?? []) family.add(child);
  return [...new Set([...family].map(({ leader }) => leader))];
}

/**
 * Ends these process groups, with all that descends from them. They first get a second to remove their lock files:
 * Vite refuses to start while the holder of its lock is a process that nobody has reaped. It blocks, since it also runs
 * on exit.
 */
export function endTrees(leaders: readonly number[]): void {
  if (process.platform === 'win32') {
    for (const leader of leaders) spawnSync('taskkill', ['/pid', String(leader), '/t', '/f']);
    return;
  }
  const asked = new Set<number>();
  const deadline = performance.now() + GRACE_MS;
  let left = groupsFrom(leaders);
  while (left.length > 0 && performance.now() < deadline) {
    for (const leader of left) {
      // A second signal would cut the clean-up short.
      if (!asked.has(leader)) killGroup(leader, 'SIGTERM');
      asked.add(leader);
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    left = groupsFrom(left);
  }
  for (const leader of new Set([...leaders, ...asked, ...left])) killGroup(leader);
}
