import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { installFolder, type Manager, managerOf } from '../../revisions/dependencies.js';
import { readManifest, requirements } from '../../revisions/manifest.js';
import { findRepository } from '../../revisions/repository.js';
import { posixPath } from '../../targets/project.js';

const ENGINES = {
  three: 'three.js',
  '@react-three/fiber': 'three.js',
  'pixi.js': 'PixiJS',
  '@babylonjs/core': 'Babylon.js',
  babylonjs: 'Babylon.js',
  playcanvas: 'PlayCanvas',
  phaser: 'Phaser',
  melonjs: 'melonJS',
  'maplibre-gl': 'MapLibre',
} as const;

/** What `init` finds in a project. Paths are POSIX, from the project's folder. */
export interface DetectedProject {
  name?: string;
  engine?: (typeof ENGINES)[keyof typeof ENGINES];
  packageManager: Manager;
  hasFramegate: boolean;
  /** The app's own page, whether Vite builds it, and the `outDir` in Vite's config. */
  page?: { file: string; isVite: boolean; outDir?: string };
  scripts: Record<string, string>;
  scenarios: string[];
  /** The top of the git repository, as an absolute path. */
  repository?: string;
  /** Where the packages are installed, as an absolute path. */
  installedAt: string;
}

const readIfThere = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** The config is only read: running it could need the user's environment. */
function findPage(root: string, packages: string[]): DetectedProject['page'] {
  const viteConfig = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs']
    .map((extension) => readIfThere(join(root, `vite.config.${extension}`)))
    .join('');
  const pathOf = (key: string) =>
    new RegExp(`^(?!\\s*//).*?\\b${key}\\s*:[^'"\`\\n]*['"\`]([\\w./-]+)['"\`]`, 'm').exec(viteConfig)?.[1];
  const viteRoot = pathOf('root');
  const isVite = viteConfig !== '' || packages.includes('vite');
  const candidates = [...(viteRoot ? [viteRoot] : []), '.', 'src', 'public'].map((folder) => ({
    file: posixPath(root, join(root, folder, 'index.html')),
    isVite: isVite && folder === (viteRoot ?? '.'),
    outDir: pathOf('outDir'),
  }));
  // A page without a script is a template that some other bundler fills in.
  return candidates.find(({ file }) => /<script\b/i.test(readIfThere(join(root, file))));
}

export async function detectProject(root: string): Promise<DetectedProject> {
  const repository = await findRepository(root);
  const installedAt = installFolder(root, repository) ?? root;
  const own = readManifest(root);
  const packages = [own, readManifest(installedAt)].flatMap((manifest) =>
    manifest ? [...requirements(manifest).map(([name]) => name), ...Object.keys(manifest.peerDependencies)] : [],
  );
  const scenarios = await glob('**/*.scenario.ts', {
    cwd: root,
    ignore: '**/node_modules',
    followSymbolicLinks: false,
  });
  return {
    name: own?.name,
    engine: Object.entries(ENGINES).find(([name]) => packages.includes(name))?.[1],
    packageManager: managerOf(installedAt),
    hasFramegate: packages.includes('framegate'),
    page: findPage(root, packages),
    scenarios: scenarios.sort(),
    scripts: own?.scripts ?? {},
    repository,
    installedAt,
  };
}
