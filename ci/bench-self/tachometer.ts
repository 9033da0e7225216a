// The time to a correct "slower", against tachometer, on the same two pages.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import which from 'which';
import * as z from 'zod';
import { $ } from 'zx';
import { resolveBrowser } from '../../harness/browser/find.js';
import { flagsFor } from '../../harness/browser/launch.js';
import { alarmsIn, compareRepeatedly, describeVerdicts } from './verdicts.js';
import { type Figure, inSeconds, secondsFor, type Workbench } from './workbench.js';

const interval = z.object({ low: z.number(), high: z.number() });
const resultSchema = z.object({
  benchmarks: z.array(z.object({ differences: z.array(z.object({ percentChange: interval }).nullable()) })),
});

async function runTachometer(bench: Workbench, settings: { sampleSize?: number }) {
  const driver = await which('chromedriver').catch(() => {
    throw new Error(
      'tachometer needs ChromeDriver and a full Chromium. On Debian: apt-get install chromium chromium-driver',
    );
  });
  const env = { CHROMEDRIVER_FILEPATH: driver, CHROMEDRIVER_SKIP_DOWNLOAD: 'true' };
  const folder = await bench.install('tachometer', '0.7.2', env);
  const browser = {
    name: 'chrome',
    headless: true,
    binary: await resolveBrowser(undefined, { headed: true }),
    addArguments: [...flagsFor(bench.gpu), '--disable-background-networking'],
  };
  const benchmarks = ['side-0', 'side-1'].map((name) => ({
    name,
    url: `${name}/index.html?tachometer`,
    measurement: 'global',
    browser,
  }));
  // The pages are built already, so tachometer has no imports to resolve.
  await bench.write('tachometer.json', JSON.stringify({ ...settings, resolveBareModules: false, benchmarks }));
  const command = [
    process.execPath,
    join(folder, 'bin/tach.js'),
    '--config',
    'tachometer.json',
    '--json-file',
    'said.json',
  ];
  const seconds = await secondsFor(
    () => $({ cwd: bench.folder, env: { ...process.env, ...env }, quiet: true })`${command}`,
  );
  const said = resultSchema.parse(JSON.parse(await readFile(join(bench.folder, 'said.json'), 'utf8')));
  const { low, high } = interval.parse(said.benchmarks[1]?.differences[0]?.percentChange);
  return {
    seconds,
    isSlower: low > 0,
    measured: `${inSeconds(seconds)} to say ${low > 0 ? 'slower' : 'unsure'} (${low.toFixed(0)}% to ${high.toFixed(0)}%)`,
  };
}

export async function againstTachometer(bench: Workbench): Promise<Figure[]> {
  const verdicts = await compareRepeatedly(bench, [{ meshes: 200 }, { meshes: 230 }], bench.runs ?? 3);
  const [usual, short] = [await runTachometer(bench, {}), await runTachometer(bench, { sampleSize: 10 })];
  const own = median(verdicts.map(({ seconds }) => seconds));
  const sooner = ({ seconds, isSlower }: typeof usual) =>
    `framegate ${isSlower ? '' : 'more than '}${(seconds / own).toFixed(1)} times sooner`;
  const met = alarmsIn(verdicts) === verdicts.length && usual.seconds >= 10 * own;
  return [
    { what: '15% more meshes called `slower`', measured: describeVerdicts(verdicts) },
    {
      what: 'tachometer at its defaults',
      measured: `${usual.measured}; ${sooner(usual)}`,
      target: '10 times sooner',
      met,
    },
    { what: 'tachometer with `sampleSize: 10`', measured: `${short.measured}; ${sooner(short)}` },
  ];
}
