import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { sum } from 'simple-statistics';

const INTERVAL_MS = 200;

/** Gives 0 for a process that has ended meanwhile. */
async function numberIn(pid: number, file: string, line: RegExp): Promise<number> {
  return Number(line.exec(await readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => ''))?.[1] ?? 0);
}

const bytesIn = async (pid: number, field: string) =>
  1024 * (await numberIn(pid, 'smaps_rollup', new RegExp(`^${field}:\\s+(\\d+)`, 'm')));

/** The proportional set size, which counts memory that processes share once. */
const allBytes = (pid: number) => bytesIn(pid, 'Pss');

/** The same without mapped files, whose share depends on which other programs run and on what the system has dropped. */
export const dataBytes = async (pid: number) => (await bytesIn(pid, 'Pss_Anon')) + (await bytesIn(pid, 'Pss_Shmem'));

/** Of a process and its descendants. */
export async function bytesOfTree(root: number, bytesOf = allBytes): Promise<number> {
  const pids = (await readdir('/proc')).map(Number).filter(Boolean);
  const parents = await Promise.all(pids.map((pid) => numberIn(pid, 'status', /^PPid:\s+(\d+)/m)));
  const tree = [root];
  for (const parent of tree) tree.push(...pids.filter((_, index) => parents[index] === parent));
  return sum(await Promise.all(tree.map(bytesOf)));
}

/** The most bytes that a process and its descendants were seen to hold together, until `ended` settles. */
export async function peakOfTree(root: number, ended: Promise<unknown>): Promise<number> {
  if (!existsSync('/proc/self/smaps_rollup')) throw new Error("The browser's memory is read from Linux's /proc.");
  const over = ended.then(() => true);
  let peak = 0;
  do peak = Math.max(peak, await bytesOfTree(root));
  while (!(await Promise.race([over, delay(INTERVAL_MS, false)])));
  return peak;
}
