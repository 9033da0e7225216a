// The time to a correct verdict, against tachometer, on the same two pages.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import which from 'which';
import * as z from 'zod';
import { resolveBrowser } from '../harness/browser/find.js';
import { flagsFor } from '../harness/browser/launch.js';
import { resolveSettings } from '../harness/model/settings.js';
import { installPackages } from './packages.js';
import { timePeer } from './peer.js';
import { SCRIPT_PAGE } from './verdicts.js';
import { type Figure, inSeconds, type MeshPage, type Workbench } from './workbench.js';

/** Both tools run the same frames. */
const { warmup, measure } = resolveSettings('page', {});
const interval = z.object({ low: z.number(), high: z.number() });
const resultSchema = z.object({
  benchmarks: z.array(
    z.object({ samples: z.array(z.number()), differences: z.array(z.object({ percentChange: interval }).nullable()) }),
  ),
});

/** Returns its program. tachometer would install its driver's package on first use, within the timed run. */
async function installTachometer(): Promise<string> {
  if (!(await which('chromedriver', { nothrow: true })))
    throw new Error('tachometer needs ChromeDriver. On Debian: apt-get install chromium-driver');
  return join(await installPackages({ tachometer: '0.7.2', chromedriver: '148.0.1' }), 'tachometer/bin/tach.js');
}

async function runTachometer(bench: Workbench, program: string) {
  const browser = {
    name: 'chrome',
    headless: true,
    binary: await resolveBrowser(),
    addArguments: [...flagsFor(bench.gpu), '--disable-background-networking'],
  };
  const benchmarks = ['side-0', 'side-1'].map((name) => ({
    name,
    url: `${name}/index.html?warmup=${warmup}&measure=${measure}`,
    measurement: 'global',
    browser,
  }));
  // The pages are built already, so tachometer has no imports to resolve.
  await bench.write('tachometer.json', JSON.stringify({ resolveBareModules: false, benchmarks }));
  const command = [process.execPath, program, '--config', 'tachometer.json', '--json-file', 'said.json'];
  const seconds = await timePeer(command, bench.folder);
  const said = resultSchema.parse(JSON.parse(await readFile(join(bench.folder, 'said.json'), 'utf8')));
  const { low, high } = interval.parse(said.benchmarks[1]?.differences[0]?.percentChange);
  return {
    seconds,
    measured: `${inSeconds(seconds)} to say ${low > 0 ? 'slower' : 'unsure'} (${low.toFixed(0)}% to ${high.toFixed(0)}%, ${said.benchmarks[1]?.samples.length} samples)`,
  };
}

const CHANGES: { what: string; pages: MeshPage[]; metric: string }[] = [
  { what: '230 meshes for 200', pages: [{ meshes: 200 }, { meshes: 230 }], metric: 'frame.draws' },
  { what: '15% more script', pages: [SCRIPT_PAGE, { ...SCRIPT_PAGE, steps: 115_000 }], metric: 'frame.scriptOps' },
];

export async function againstTachometer(bench: Workbench): Promise<Figure[]> {
  const tachometer = await installTachometer();
  const figures: Figure[] = [];
  for (const { what, pages, metric } of CHANGES) {
    const names = await Promise.all(pages.map((page, index) => bench.meshPage(`side-${index}`, page)));
    const runs = [];
    // tachometer tells any slowdown, and the cost gate would pass 30 more meshes.
    const args = ['compare', ...names, '--counts-only', '--gate=counts'];
    while (runs.length < (bench.runs ?? 3)) runs.push(await bench.framegate(args));
    const isCorrect = runs.every(({ run }) =>
      run.cases[0]?.findings.some((each) => each.fails && each.metric === metric && each.sites),
    );
    const own = median(runs.map(({ seconds }) => seconds));
    const { seconds, measured } = await runTachometer(bench, tachometer);
    figures.push({
      what: `A verdict on ${what}, with its cause, against tachometer at its defaults`,
      measured: `${isCorrect ? '' : 'wrong in '}${inSeconds(own)} against ${measured}: ${(seconds / own).toFixed(1)} times sooner`,
      target: '25 times sooner',
      met: isCorrect && seconds >= 25 * own,
    });
  }
  return figures;
}
