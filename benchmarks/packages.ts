import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { $ } from 'zx';
import { Cache } from '../harness/revisions/cache.js';
import { installPublished } from '../harness/revisions/published.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';

/** The releases that the pages are written for. */
export const THREE = { three: '0.188.0' };
export const PIXI = { 'pixi.js': '8.23.0' };
export const BABYLON = { '@babylonjs/core': '9.37.1' };
export const PLAYCANVAS = { playcanvas: '2.24.3' };
export const MAPLIBRE = { 'maplibre-gl': '6.22.0' };
export const KONVA = { konva: '10.14.0' };
export const FIBER = { '@react-three/fiber': '9.8.2', react: '19.3.1', 'react-dom': '19.3.1', ...THREE };

/** It keeps its entries until this process ends. */
const cache = new Cache();

/** A node_modules folder with these versions from the npm registry. One package alone shares its install with `npm:`. */
export async function installPackages(packages: Record<string, string>): Promise<string> {
  const [only, ...peers] = Object.entries(packages).map(([name, version]) => ({ name, version }));
  if (only && peers.length === 0) {
    const { folder } = await installPublished(cache, PACKAGE_ROOT, only);
    return folder.slice(0, -`/${only.name}`.length);
  }
  const installed = await cache.entry('engine', packages, async (cwd) => {
    await writeFile(join(cwd, 'package.json'), JSON.stringify({ private: true, dependencies: packages }));
    await $({ cwd, quiet: true })`npm install --ignore-scripts --no-audit --no-fund`;
  });
  return join(installed, 'node_modules');
}
