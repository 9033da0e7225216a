// The bare Puppeteer script, which is the yardstick of overhead and of the machine's speed.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from 'simple-statistics';
import { $ } from 'zx';
import { resolveBrowser } from '../harness/browser/find.js';
import { flagsFor } from '../harness/browser/launch.js';
import { inSeconds, secondsFor, Workbench } from './workbench.js';

export const BARE_SCRIPT = fileURLToPath(new URL('./bare-script.js', import.meta.url));
export const LIGHT_PAGE = { meshes: 400 };
/** Targets in seconds are for a machine on which the bare script draws the light page in this long. */
const REFERENCE_SECONDS = 1.4;

export async function timeBare({ folder, gpu }: Workbench, page: string, script = BARE_SCRIPT): Promise<number> {
  const args = [join(folder, page), await resolveBrowser(), ...flagsFor(gpu, 'count')];
  return secondsFor(() => $`${process.execPath} ${script} ${args}`);
}

async function timeMachine({ folder, gpu }: Workbench): Promise<number> {
  const bench = new Workbench(join(folder, '..', 'bare'), { gpu });
  const page = await bench.meshPage('light', LIGHT_PAGE);
  return median([await timeBare(bench, page), await timeBare(bench, page), await timeBare(bench, page)]);
}

/** A shared machine's speed can change severalfold between benchmarks, so each times the bare script for itself. */
const machineSeconds = new WeakMap<Workbench, number>();

/** Judges a time against a target in seconds, scaled to this machine. */
export async function within(bench: Workbench, limit: number, seconds: number) {
  const bare = machineSeconds.get(bench) ?? (await timeMachine(bench));
  machineSeconds.set(bench, bare);
  const scaled = (limit * bare) / REFERENCE_SECONDS;
  return {
    target: `${limit} s, or ${inSeconds(scaled)} here, where the bare script takes ${inSeconds(bare)}`,
    met: seconds <= scaled,
  };
}
