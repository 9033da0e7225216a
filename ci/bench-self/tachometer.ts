// The time to a correct "slower", against tachometer, on the same two pages.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import which from 'which';
import * as z from 'zod';
import { resolveBrowser } from '../../harness/browser/find.js';
import { flagsFor } from '../../harness/browser/launch.js';
import type { FrameWindow } from '../../harness/judge/timing-window.js';
import { resolveSettings } from '../../harness/model/settings.js';
import { timePeer } from './peer.js';
import { alarmsIn, compareRepeatedly, describeVerdicts, type Verdict } from './verdicts.js';
import { type Figure, inSeconds, type Workbench } from './workbench.js';

const FULL_WINDOW: FrameWindow = resolveSettings('page', {});
const interval = z.object({ low: z.number(), high: z.number() });
const resultSchema = z.object({
  benchmarks: z.array(
    z.object({ samples: z.array(z.number()), differences: z.array(z.object({ percentChange: interval }).nullable()) }),
  ),
});

/** Returns how to start it. tachometer would install its driver's package on first use, within the timed run. */
async function installTachometer(bench: Workbench) {
  const driver = await which('chromedriver').catch(() => {
    throw new Error('tachometer needs ChromeDriver. On Debian: apt-get install chromium-driver');
  });
  const env = { CHROMEDRIVER_FILEPATH: driver, CHROMEDRIVER_SKIP_DOWNLOAD: 'true' };
  const folder = await bench.install('tachometer', '0.7.2', env, ['chromedriver@148.0.1']);
  return { program: join(folder, 'bin/tach.js'), env };
}

async function runTachometer(
  bench: Workbench,
  { program, env }: Awaited<ReturnType<typeof installTachometer>>,
  { warmup, measure }: FrameWindow,
  settings: { sampleSize?: number },
) {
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
  await bench.write('tachometer.json', JSON.stringify({ ...settings, resolveBareModules: false, benchmarks }));
  const command = [process.execPath, program, '--config', 'tachometer.json', '--json-file', 'said.json'];
  const seconds = await timePeer(command, bench.folder, env);
  const said = resultSchema.parse(JSON.parse(await readFile(join(bench.folder, 'said.json'), 'utf8')));
  const { low, high } = interval.parse(said.benchmarks[1]?.differences[0]?.percentChange);
  return {
    seconds,
    isSlower: low > 0,
    measured: `${inSeconds(seconds)} to say ${low > 0 ? 'slower' : 'unsure'} (${low.toFixed(0)}% to ${high.toFixed(0)}%, ${said.benchmarks[1]?.samples.length} samples)`,
  };
}

/** The frames that framegate timed in a load, which its note gives when they were fewer than the default. */
function windowOf({ notes, frames }: Verdict): FrameWindow {
  const [, measure, warmup] = /timed over (\d+) frames, after (\d+) of warm-up/.exec(notes.join()) ?? [];
  const window = measure ? { warmup: Number(warmup), measure: Number(measure) } : FULL_WINDOW;
  if (window.measure === frames) return window;
  throw new Error(`framegate timed ${frames} frames, and no note says so. Match \`windowOf\` to the note's wording.`);
}

export async function againstTachometer(bench: Workbench): Promise<Figure[]> {
  const tachometer = await installTachometer(bench);
  const verdicts = await compareRepeatedly(bench, [{ meshes: 200 }, { meshes: 230 }], bench.runs ?? 3);
  const own = median(verdicts.map(({ seconds }) => seconds));
  const middle = (part: keyof FrameWindow) => Math.floor(median(verdicts.map((each) => windowOf(each)[part])));
  const same = { warmup: middle('warmup'), measure: middle('measure') };
  const figures: Figure[] = [{ what: '15% more meshes called `slower`', measured: describeVerdicts(verdicts) }];
  for (const [how, frames, settings, target] of [
    ['at its defaults', same, {}, '10 times sooner'],
    ['with `sampleSize: 10`', same, { sampleSize: 10 }],
    ['at its defaults', FULL_WINDOW, {}],
  ] as const) {
    const { seconds, isSlower, measured } = await runTachometer(bench, tachometer, frames, settings);
    const [winner, factor] = seconds >= own ? ['framegate', seconds / own] : ['tachometer', own / seconds];
    figures.push({
      what: `tachometer ${how}, timing ${frames.measure} frames after ${frames.warmup}`,
      measured: isSlower ? `${measured}; ${winner} ${factor.toFixed(1)} times sooner` : measured,
      ...(target && { target, met: alarmsIn(verdicts) === verdicts.length && seconds >= 10 * own }),
    });
  }
  return figures;
}
