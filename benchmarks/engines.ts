// Whether unchanged pages of other engines pass in every run, and what counting WebAssembly costs.
import { cp, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import type { Run } from '../harness/model/result.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { whileBusy } from './busy.js';
import { detailsOf } from './case-details.js';
import { BABYLON, installPackages, KONVA, MAPLIBRE, PIXI, PLAYCANVAS, THREE } from './packages.js';
import { serveTiles } from './tile-server.js';
import { countsOf, type Figure, inSeconds, type Workbench } from './workbench.js';

interface Engine {
  /** In tests/acceptance/. */
  folder: string;
  packages: Record<string, string>;
  entry?: string;
  ready?: string;
}

const ENGINES = {
  three: { folder: 'skipping/pages/three', packages: THREE, entry: 'composer.js' },
  pixi: { folder: 'skipping/pages/pixi', packages: PIXI },
  babylon: { folder: 'engines/pages/babylon', packages: BABYLON },
  playcanvas: { folder: 'engines/pages/playcanvas', packages: PLAYCANVAS },
  maplibre: { folder: 'engines/pages/map', packages: MAPLIBRE, ready: 'document.body.dataset.idle' },
  rapier: { folder: 'regressions/apps/rapier-voxel-colliders', packages: { '@dimforge/rapier3d-compat': '0.19.1' } },
  konva: { folder: 'engines/pages/konva', packages: KONVA },
} satisfies Record<string, Engine>;

async function copyPage(bench: Workbench, { folder, packages }: Engine): Promise<void> {
  await cp(join(PACKAGE_ROOT, 'tests/acceptance', folder), bench.folder, { recursive: true });
  await symlink(await installPackages(packages), join(bench.folder, 'node_modules'), 'junction');
}

export async function countingWasm(bench: Workbench): Promise<Figure[]> {
  await copyPage(bench, ENGINES.rapier);
  const secondsWith = async (wasm: boolean) => {
    await bench.configure({ instruments: { wasm } });
    return (await bench.framegate(['run', 'page.js', '--counts-only'])).seconds;
  };
  await secondsWith(true);
  const [on, off]: [number[], number[]] = [[], []];
  while (on.length < (bench.runs ?? 5)) {
    on.push(await secondsWith(true));
    off.push(await secondsWith(false));
  }
  const ratio = median(on) / median(off);
  const measured = `${inSeconds(median(on))} against ${inSeconds(median(off))}: ${ratio.toFixed(2)} times`;
  const what = 'A later run on a Rapier page, against one that does not count WebAssembly';
  return [{ what, measured, target: '1.5 times', met: ratio <= 1.5 }];
}

/** Records a baseline, and gives the runs that it then gates. Every core is busy in the second half of them. */
async function gateUnchanged(bench: Workbench, engine: Engine): Promise<Run[]> {
  await copyPage(bench, engine);
  // Tiles are not recorded, so they arrive in another order in each run.
  const tiles = await serveTiles();
  try {
    const targets = [{ target: engine.entry ?? 'page.js', ready: engine.ready }];
    await bench.configure({ targets, define: { TILES: JSON.stringify(tiles.origin) } });
    await bench.framegate(['run', '--counts-only', '--update']);
    const runs: Run[] = [];
    const gateUpTo = async (count: number) => {
      while (runs.length < count)
        runs.push((await bench.framegate(['run', '--counts-only'], { countsErrors: true })).run);
    };
    const count = bench.runs ?? 20;
    await gateUpTo(count / 2);
    await whileBusy(() => gateUpTo(count));
    return runs;
  } finally {
    tiles.close();
  }
}

async function trust(bench: Workbench, name: string, engine: Engine): Promise<Figure[]> {
  const runs = await gateUnchanged(bench, engine);
  const red = runs.filter(({ cases }) => cases[0]?.verdict !== 'pass');
  for (const { error, cases } of red) console.error(`  ${name}: ${error ?? cases.flatMap(detailsOf).join(' ')}`);
  const heads = runs.flatMap(({ cases }) => cases[0]?.head ?? []);
  const kinds = new Set(heads.map(countsOf)).size;
  const held = heads.map(({ metrics }) => metrics['startup.heapBytes'] ?? Number.NaN);
  const spread = ((Math.max(...held) - Math.min(...held)) / 1e6).toFixed(2);
  const counts = kinds === 1 ? 'identical counts' : `${kinds} sets of counts`;
  return [
    {
      what: `Runs of an unchanged ${name} page that pass, half of them on a busy machine`,
      measured: `${runs.length - red.length} of ${runs.length}; ${counts}; \`startup.heapBytes\` within ${spread} MB`,
      target: '20 of 20',
      met: red.length === 0 && runs.length >= 20,
    },
  ];
}

export const TRUST = Object.fromEntries(
  Object.entries(ENGINES).map(([name, engine]) => [`trust-${name}`, (bench: Workbench) => trust(bench, name, engine)]),
);
