// The memory that framegate needs for a very large bundle, and for a very large heap.
import { cp, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { within } from './bare.js';
import { type Figure, inSeconds, type Outcome, type Workbench } from './workbench.js';

const BUNDLE_BYTES = 33e6;
const inMegabytes = (megabytes: number) => `${megabytes.toFixed(0)} MB`;

/** The mesh page, in one bundle with as many copies of three.js as make up the size. Returns its bytes. */
async function buildLargePage(bench: Workbench, name: string): Promise<number> {
  const outfile = join(bench.folder, name, 'page.js');
  const bundle = async (copies: number) => {
    const files = Array.from({ length: copies }, (_, index) => `./vendor/three-${index}.js`);
    for (const file of files)
      await cp(join(PACKAGE_ROOT, 'node_modules/three/build/three.core.js'), join(bench.folder, file));
    const imports = files.map(
      (file, index) => `import * as copy${index} from '${file}';\nglobalThis.copy${index} = copy${index};`,
    );
    const contents = [...imports, "import './meshes/page.js';"].join('\n');
    await build({ stdin: { contents, resolveDir: bench.folder }, outfile, bundle: true, sourcemap: true });
    return (await stat(outfile)).size;
  };
  await bench.meshPage('meshes', { meshes: 50 });
  await cp(join(bench.folder, 'meshes/index.html'), join(bench.folder, name, 'index.html'));
  const [bare, withOne] = [await bundle(0), await bundle(1)];
  return bundle(Math.ceil((BUNDLE_BYTES - bare) / (withOne - bare)));
}

export async function largeBundle(bench: Workbench): Promise<Figure[]> {
  const bytes = await buildLargePage(bench, 'large');
  const args = ['run', 'large', '--counts-only', '--explain', '--timeout=600'];
  const { run, seconds, megabytes, withBrowser } = await bench.framegate(args, { weighsBrowser: true });
  if (!JSON.stringify(run.cases[0]).includes('pages/meshes.ts'))
    throw new Error("No cause was mapped to the page's source.");
  return [
    {
      what: `A bundle of ${inMegabytes(bytes / 1e6)} with its map, under \`--explain\``,
      measured: `${inMegabytes(megabytes)} in framegate's process, ${inMegabytes(withBrowser)} with the browser; ${inSeconds(seconds)}`,
      target: '1000 MB with the browser',
      met: withBrowser <= 1000,
    },
  ];
}

export async function manyObjects(bench: Workbench): Promise<Figure[]> {
  await cp(join(PACKAGE_ROOT, 'benchmarks/pages/many-objects.html'), join(bench.folder, 'many-objects.html'));
  const count = async (leaked: number, ...flags: string[]) => {
    await bench.write('leaked.js', `export const LEAKED = ${leaked};`);
    return bench.framegate(['run', 'many-objects.html', '--counts-only', ...flags], { weighsBrowser: true });
  };
  const figure = async (what: string, { run, seconds, withBrowser }: Outcome, isRight: boolean): Promise<Figure> => {
    const { target, met } = await within(bench, 20, seconds);
    return {
      what: `Two million objects: ${what}`,
      measured: `${run.verdict}${isRight ? '' : ', which is wrong,'} in ${inSeconds(seconds)} and ${inMegabytes(withBrowser)} with the browser`,
      target: `1500 MB and ${target}`,
      met: met && isRight && withBrowser <= 1500,
    };
  };
  const first = await count(1);
  await count(1, '--update');
  const leaky = await count(20);
  const isWeighed = typeof first.run.cases[0]?.head?.metrics['frame.heapKept'] === 'number';
  const isCaught = leaky.run.cases[0]?.findings.some(({ metric, fails }) => fails && metric === 'cost.leak');
  return [
    await figure('a verdict, with the heap weighed', first, isWeighed),
    await figure('a failure for leaking 20 a frame', leaky, isCaught === true),
  ];
}
