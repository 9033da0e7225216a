// How well the estimated cost of script follows its real time, over varied changes to one scene.
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Browser } from 'puppeteer-core';
import { median, sampleRankCorrelation } from 'simple-statistics';
import { resolveBrowser } from '../harness/browser/find.js';
import { closeBrowser, launchBrowser } from '../harness/browser/launch.js';
import { SPECS } from '../harness/instruments/metrics.js';
import type { Case } from '../harness/model/result.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { writeStored } from '../harness/system/stored-file.js';
import { plotEstimates } from './estimates-plot.js';
import type { Figure, Workbench } from './workbench.js';

const SCENARIO = JSON.stringify(join(PACKAGE_ROOT, 'benchmarks/pages/script-changes.ts'));
const HELD_OUT = 'held-out-';
const WARM_UP_FRAMES = 240;
const BATCH = { frames: 20, count: 7 };
const TARGET = 0.85;
/** Milliseconds. The axes are logarithmic, and the clock cannot tell less from nothing. */
const LEAST_PLOTTED = 0.01;

interface Change {
  name: string;
  /** Milliseconds that it adds to a frame. */
  estimated: number;
  timed: number;
  addedOps: number;
}

/** The scene in a page without framegate. Gives what times a batch of frames, by the CPU time of the page's thread. */
async function openScene(browser: Browser, bundle: string, change: string) {
  const context = await browser.createBrowserContext();
  const client = await (await context.newPage()).createCDPSession();
  await client.send('Performance.enable', { timeDomain: 'threadTicks' });
  const run = async (expression: string) => {
    const { exceptionDetails } = await client.send('Runtime.evaluate', { expression });
    if (exceptionDetails) throw new Error(`${change}: ${exceptionDetails.exception?.description}`);
    const { metrics } = await client.send('Performance.getMetrics');
    return (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN) * 1000;
  };
  await run(`const change = ${JSON.stringify(change)}; ${bundle}`);
  for (let frames = 0; frames < WARM_UP_FRAMES; frames += BATCH.frames) await run(`play(${BATCH.frames})`);
  return {
    close: () => context.close(),
    async timeFrame() {
      const start = await run('');
      return ((await run(`play(${BATCH.frames})`)) - start) / BATCH.frames;
    },
  };
}

/** What each change adds, in batches that alternate with the unchanged scene's. */
async function timeChanges({ gpu, runs = BATCH.count }: Workbench, names: string[]): Promise<number[]> {
  const contents = `import scenario from ${SCENARIO};
    const canvas = Object.assign(document.createElement('canvas'), scenario.viewport);
    const { frame } = scenario.setup({ canvas, params: { change } });
    let index = 0;
    globalThis.play = (frames) => { while (frames-- > 0) frame(index++); };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: PACKAGE_ROOT },
    alias: { framegate: join(PACKAGE_ROOT, 'harness/config/define.ts') },
    bundle: true,
    write: false,
  });
  const bundle = outputFiles[0]?.text ?? '';
  const browser = await launchBrowser({ executable: await resolveBrowser(), gpu });
  try {
    const base = await openScene(browser, bundle, 'none');
    const added: number[] = [];
    for (const name of names) {
      const changed = await openScene(browser, bundle, name);
      const differences: number[] = [];
      while (differences.length < runs) differences.push((await changed.timeFrame()) - (await base.timeFrame()));
      added.push(median(differences));
      await changed.close();
    }
    return added;
  } finally {
    await closeBrowser(browser);
  }
}

async function measureChanges(bench: Workbench, isHeldOut: boolean): Promise<Change[]> {
  const instruments = Object.fromEntries(SPECS.map(({ id }) => [id, id === 'script' || id === 'calls']));
  await bench.configure({ instruments, device: 'desktop' });
  await bench.write(
    'changes.scenario.ts',
    `import all from ${SCENARIO};
    const change = all.params.change.filter((name) => name === 'none' || name.startsWith('${HELD_OUT}') === ${isHeldOut});
    export default { ...all, params: { change }, frames: { warmup: 2, measure: 2 } };`,
  );
  const [base, ...cases] = (await bench.framegate(['run', '--counts-only'])).run.cases as [Case, ...Case[]];
  const names = cases.map(({ params }) => String(params.change));
  const times = await timeChanges(bench, names);
  const added = ({ head }: Case, metric: string) =>
    (head?.metrics[metric] ?? Number.NaN) - (base.head?.metrics[metric] ?? Number.NaN);
  return cases.map((each, index) => ({
    name: names[index] as string,
    estimated: added(each, 'cost.cpu'),
    timed: times[index] as number,
    addedOps: added(each, 'frame.scriptOps'),
  }));
}

function summarise(title: string, changes: Change[]): Figure[] {
  const rankOf = (amountOf: (change: Change) => number) =>
    sampleRankCorrelation(
      changes.map(amountOf),
      changes.map(({ timed }) => timed),
    );
  const rank = rankOf(({ estimated }) => estimated);
  const close = changes.filter(({ estimated, timed }) => Math.abs(Math.log2(timed / estimated)) <= 1);
  return [
    {
      what: `Rank correlation of added \`cost.cpu\` and added time, over ${changes.length} ${title}`,
      measured: rank.toFixed(2),
      target: `${TARGET}`,
      met: rank >= TARGET,
    },
    { what: 'The same for `frame.scriptOps`', measured: rankOf(({ addedOps }) => addedOps).toFixed(2) },
    {
      what: "The built-in desktop's estimates that are within a factor of two",
      measured: `${close.length} of ${changes.length}`,
    },
  ];
}

const SETS = [
  { title: 'changes that the model was tuned on', heading: 'Tuned on', isHeldOut: false },
  { title: 'changes that it was not tuned on', heading: 'Not tuned on', isHeldOut: true },
];

/** It leaves a plot in bench-results/. */
export async function scriptModel(bench: Workbench): Promise<Figure[]> {
  const sets = [];
  for (const set of SETS) sets.push({ ...set, changes: await measureChanges(bench, set.isHeldOut) });
  const comparisons = sets.map(({ heading, changes }) => ({
    title: `${heading}: ${changes.length} changes`,
    points: changes.map(({ name, estimated, timed }) => ({
      name,
      group: 'What a change adds to a frame',
      estimate: Math.max(estimated, LEAST_PLOTTED),
      time: Math.max(timed, LEAST_PLOTTED),
    })),
  }));
  await writeStored('bench-results/script-model.svg', plotEstimates(comparisons));
  const all = sets.flatMap(({ changes }) => changes);
  return [
    ...all.map(({ name, estimated, timed }) => ({
      what: name,
      measured: `${estimated.toFixed(3)} ms estimated, ${timed.toFixed(3)} ms timed`,
    })),
    ...sets.flatMap(({ title, changes }) => summarise(title, changes)),
    ...summarise('changes', all),
  ];
}
