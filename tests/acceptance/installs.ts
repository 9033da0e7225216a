import { cpSync, symlinkSync } from 'node:fs';
import { installPackages } from '../../benchmarks/packages.js';

export { BABYLON, FIBER, KONVA, MAPLIBRE, PIXI, PLAYCANVAS, THREE } from '../../benchmarks/packages.js';

/** Gives a project these folders' files and these packages, which are installed once for all tests. */
export async function withEngine(project, packages, ...folders) {
  for (const folder of folders) cpSync(folder, project.root, { recursive: true });
  symlinkSync(await installPackages(packages), project.path('node_modules'), 'junction');
  return project;
}
