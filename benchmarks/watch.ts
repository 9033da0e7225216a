// `run --watch` on the tutorial's app: how soon a save has its verdict, and whether memory grows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { median } from 'simple-statistics';
import { readResult } from '../harness/store/results.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { within } from './bare.js';
import { bytesOfTree, dataBytes } from './tree-memory.js';
import { BINARY, type Figure, inSeconds, secondsFor, type Workbench } from './workbench.js';

const SOURCE = 'src/boats.js';
/** A person does not save again at once. */
const PAUSE_MS = 500;
const EARLY_SAVES = 10;
/** Memory is the median over this many saves, since it swings with garbage collection. */
const WEIGHED_SAVES = 5;
const MOST_GROWTH = 1.1;

/** Saves code that no run has seen, and resolves to the seconds until its verdict, and until a rise was first told. */
type Save = (verdict: 'pass' | 'fail') => Promise<{ seconds: number; told: number }>;

async function withWatch<Result>(bench: Workbench, work: (save: Save, pid: number) => Promise<Result>) {
  const { folder, gpu, ownCache } = bench;
  await cp(join(PACKAGE_ROOT, 'examples/harbour'), folder, { recursive: true });
  await symlink(join(PACKAGE_ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const run = ['run', 'index.html', '--counts-only'];
  await bench.framegate([...run, '--update'], { env: ownCache });
  const source = await readFile(join(folder, SOURCE), 'utf8');
  const child = spawn(process.execPath, [BINARY, ...run, '--gpu', gpu, '--watch'], {
    cwd: folder,
    env: { ...process.env, CI: '', ...ownCache },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const ended = once(child, 'close');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let toldAt = Number.NaN;
  const nextVerdict = async () => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.includes('Counting it again')) toldAt = performance.now();
      if (line.value.includes('Waiting for file changes')) return;
    }
    throw new Error('The watch has ended.');
  };
  let saves = 0;
  const save: Save = async (verdict) => {
    await delay(PAUSE_MS);
    const renamed = source.replace("'boats'", `'boats ${++saves}'`);
    const text = verdict === 'pass' ? renamed : renamed.replace('HULLS = [', 'HULLS = [...Array(100).fill(0x39424e), ');
    const start = performance.now();
    const seconds = await secondsFor(() => bench.write(SOURCE, text).then(nextVerdict));
    const [judged] = (await readResult(join(folder, 'bench-results/result.json'))).cases;
    if (judged?.verdict !== verdict || judged.reused) throw new Error(`Save ${saves} was not measured to ${verdict}.`);
    return { seconds, told: (toldAt - start) / 1000 };
  };
  try {
    await nextVerdict();
    return await work(save, child.pid as number);
  } finally {
    child.kill('SIGINT');
    await ended;
  }
}

export async function saveToVerdict(bench: Workbench): Promise<Figure[]> {
  const times = { pass: [] as number[], told: [] as number[], fail: [] as number[] };
  await withWatch(bench, async (save) => {
    while (times.fail.length < (bench.runs ?? 5)) {
      times.pass.push((await save('pass')).seconds);
      const { seconds, told } = await save('fail');
      times.told.push(told);
      times.fail.push(seconds);
    }
  });
  const figure = async (what: string, seconds: number): Promise<Figure> => ({
    what: `From a save to the verdict, on the tutorial's app: ${what}`,
    measured: inSeconds(seconds),
    ...(await within(bench, 2, seconds)),
  });
  return [
    await figure('a pass', median(times.pass)),
    await figure('the first word of a failure', median(times.told)),
    await figure('that failure, confirmed and with its cause', median(times.fail)),
  ];
}

/** `--runs` is the number of saves. Every third fails, so that causes are traced too. */
export async function watchMemory(bench: Workbench): Promise<Figure[]> {
  const saves = Math.max(bench.runs ?? 100, EARLY_SAVES);
  const [own, others]: [number[], number[]] = [[], []];
  await withWatch(bench, async (save, pid) => {
    while (own.length < saves) {
      await save(own.length % 3 === 1 ? 'fail' : 'pass');
      await delay(PAUSE_MS);
      const [node, all] = [await dataBytes(pid), await bytesOfTree(pid, dataBytes)];
      own.push(node);
      others.push(all - node);
    }
  });
  return Object.entries({ "framegate's process": own, 'the browser and esbuild': others }).map(([whose, bytes]) => {
    const after = (count: number) => median(bytes.slice(count - WEIGHED_SAVES, count)) / 1e6;
    return {
      what: `Memory of ${whose} after ${saves} saves`,
      measured: `${after(saves).toFixed(0)} MB, against ${after(EARLY_SAVES).toFixed(0)} MB after ${EARLY_SAVES}`,
      target: `After 100, at most ${MOST_GROWTH} times that after ${EARLY_SAVES}`,
      met: saves >= 100 && after(saves) <= MOST_GROWTH * after(EARLY_SAVES),
    };
  });
}
