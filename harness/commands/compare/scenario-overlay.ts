import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { counterpart, upwards } from '../../system/paths.js';
import { posixPath, SCENARIO_FILE } from '../../targets/project.js';
import type { Tree } from '../../targets/tree.js';

/**
 * Gives the tree at `root` the scenario files of the first of `sources` that has each, so that editing a benchmark does
 * not look like a regression. What they import still comes from the tree.
 */
export function scenarioOverlay(
  root: string,
  sources: readonly string[],
): Required<Pick<Tree, 'plugins' | 'sourceOf'>> {
  const find = (file: string) =>
    SCENARIO_FILE.test(file) && !/[\\/]node_modules[\\/]/.test(file.slice(root.length))
      ? sources.map((source) => counterpart(file, root, source)).find(existsSync)
      : undefined;
  return {
    sourceOf: (file) => find(file) ?? file,
    plugins: [
      {
        name: 'scenario-overlay',
        setup(bundler) {
          bundler.onResolve({ filter: /^\..*\.scenario(\.\w+)?$/ }, ({ path, resolveDir }) => {
            const named = resolve(resolveDir, path);
            const file = [named, `${named.replace(/\.js$/, '')}.ts`].find(find);
            return file === undefined ? undefined : { path: file };
          });
          // esbuild resolves nothing from a folder that is not there, as that of a new scenario may not be.
          if (existsSync(bundler.initialOptions.stdin?.resolveDir ?? root)) return;
          bundler.onResolve({ filter: /./, namespace: 'file' }, ({ path, resolveDir, kind, with: attributes }) => {
            const home = upwards(resolveDir).find(existsSync);
            if (home === undefined || home === resolveDir) return undefined;
            const fromHome = path.startsWith('.') ? `./${posixPath(home, resolve(resolveDir, path))}` : path;
            return bundler.resolve(fromHome, { resolveDir: home, kind, with: attributes });
          });
        },
      },
    ],
  };
}
