import { join } from 'node:path';
import { build } from 'esbuild';
import { median } from 'simple-statistics';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { type Figure, inSeconds, type Workbench } from './workbench.js';

/** What the gpu-work instrument adds to counting a page with ten programs, once their shaders are cached. */
export async function metering(bench: Workbench): Promise<Figure[]> {
  const entryPoints = [join(PACKAGE_ROOT, 'benchmarks/pages/programs.ts')];
  await build({ entryPoints, outfile: join(bench.folder, 'page.js'), bundle: true });
  const count = async (isOn: boolean) => {
    await bench.configure({ instruments: { 'gpu-work': isOn } });
    return (await bench.framegate(['run', 'page.js', '--counts-only'])).seconds;
  };
  await count(true);
  const added: number[] = [];
  for (let run = 0; run < (bench.runs ?? 5); run++) added.push((await count(true)) - (await count(false)));
  const seconds = median(added);
  return [{ what: 'Metering ten programs adds', measured: inSeconds(seconds), target: 'under 1 s', met: seconds < 1 }];
}
