// `npm run bench:self`: measures framegate itself, beside its peers. Run it on an otherwise idle machine.
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { collect } from '../harness/cli/flags.js';
import { messageOf } from '../harness/model/errors.js';
import { describeMachine } from '../harness/system/machine.js';
import { tableHead, tableRow } from '../reports/markdown.js';
import { apps } from './apps.js';
import { blame } from './blame.js';
import { causes } from './causes.js';
import { countingWasm, TRUST } from './engines.js';
import { estimates } from './estimates.js';
import { everyday } from './everyday.js';
import { fitWeights } from './fit-weights.js';
import { largeBundle, manyObjects } from './memory.js';
import { metering } from './metering.js';
import { planted } from './planted.js';
import { measureTime, unchangedSuite } from './playwright.js';
import { reportSize } from './report-size.js';
import { reusedPage, reusedSuite } from './reuse.js';
import { samples } from './samples.js';
import { scaling } from './scaling.js';
import { scriptModel } from './script-model.js';
import { setUpApps, setUpPage } from './set-up.js';
import { againstSpector } from './spector.js';
import { countedSuite, overhead, repeatability, slowPage, timedSuite, unchanged, update } from './speed.js';
import { againstTachometer } from './tachometer.js';
import { testTime } from './test-times.js';
import {
  equalBusy,
  equalCounts,
  equalIdle,
  equalScript,
  heavierScript,
  heavierShader,
  tenPercent,
} from './verdicts.js';
import { saveToVerdict, watchMemory } from './watch.js';
import { type Figure, Workbench } from './workbench.js';

type Benchmarks = Record<string, (bench: Workbench) => Promise<Figure[]>>;

/** What runs when none is named. Keep them to about an hour on two cores. */
const USUAL: Benchmarks = {
  overhead,
  'slow-page': slowPage,
  update,
  suite: countedSuite,
  'unit-tests': testTime('test:unit', 30),
  'large-bundle': largeBundle,
  tachometer: againstTachometer,
  apps,
  'reused-page': reusedPage,
  save: saveToVerdict,
  blame,
  'set-up': setUpPage,
  playwright: measureTime,
  wasm: countingWasm,
  'many-objects': manyObjects,
  everyday,
  'script-model': scriptModel,
  'reused-suite': reusedSuite,
};

const BENCHMARKS: Benchmarks = {
  ...USUAL,
  'timed-suite': timedSuite,
  unchanged,
  repeatability,
  planted,
  'watch-memory': watchMemory,
  'set-up-apps': setUpApps,
  'playwright-idle': unchangedSuite(false),
  'playwright-busy': unchangedSuite(true),
  causes,
  tests: testTime('test', 300),
  metering,
  ...TRUST,
  samples,
  weights: fitWeights,
  estimates: estimates('held-out'),
  'tuning-estimates': estimates('tuning'),
  scaling,
  report: reportSize,
  spector: againstSpector,
  'ten-percent': tenPercent,
  script: heavierScript,
  shader: heavierShader,
  'equal-counts': equalCounts,
  'equal-script': equalScript,
  'equal-idle': equalIdle,
  'equal-busy': equalBusy,
};

function repeats(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 9999.');
}

const program = new Command('npm run bench:self --')
  .addArgument(
    new Argument('[benchmarks...]', `default: ${Object.keys(USUAL).join(', ')}`).choices(Object.keys(BENCHMARKS)),
  )
  .addOption(new Option('--gpu <kind>').choices(['swiftshader', 'hardware']).default('swiftshader'))
  .option('--runs <count>', "instead of each benchmark's own repeats; fewer than a target asks for miss it", repeats)
  .option('--app <folder>', 'a built app with its framegate config, or a set of samples; repeatable', collect)
  .parse();

const { cpu, cores } = describeMachine();
console.log(
  `${cpu}, ${cores} cores, --gpu ${program.opts().gpu}\n\n${tableHead(['Figure', 'Measured', 'Target', ''])}`,
);
const folder = await realpath(await mkdtemp(join(tmpdir(), 'framegate-bench-self-')));
try {
  const names = program.args.length > 0 ? program.args : Object.keys(USUAL);
  for (const [name, measure] of Object.entries(BENCHMARKS)) {
    if (!names.includes(name)) continue;
    const figures = await measure(new Workbench(join(folder, name), program.opts())).catch((error): Figure[] => {
      console.error(messageOf(error));
      return [{ what: name, measured: 'not measured', met: false }];
    });
    for (const { what, measured, target = '', met } of figures) {
      console.log(tableRow([what, measured, target, met === undefined ? '' : met ? 'met' : '**missed**']));
      if (met === false) process.exitCode = 1;
    }
    console.error(`${name} ended after ${(process.uptime() / 60).toFixed(1)} min`);
  }
} finally {
  await rm(folder, { recursive: true, force: true });
}
