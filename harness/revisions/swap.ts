import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { Plugin } from 'esbuild';
import { findPackage, isWithin } from '../system/paths.js';
import { readManifest } from './manifest.js';
import { copyFolder, detach, link, packagesIn } from './modules.js';
import type { Published } from './published.js';

const REDIRECTED = Symbol('redirected');
const modulesOf = ({ name, folder }: Published) => folder.slice(0, -name.length - 1);
const marker = (name: string) => `${sep}${join('node_modules', name)}${sep}`;

/** The folder of the copy of package `name` that `file` belongs to. Packages nested in it are not it. */
export function packageFolderOf(file: string, name: string): string | undefined {
  const at = `${file}${sep}`.lastIndexOf(marker(name));
  const end = at + marker(name).length;
  return at < 0 || file.slice(end).split(sep).includes('node_modules') ? undefined : file.slice(0, end - 1);
}

/** The swapped version's file in place of the same file of any other copy, for files that are served as they are. */
export function swapFile(swap: Published, file: string): string {
  const at = `${file}${sep}`.indexOf(marker(swap.name));
  return at < 0 ? file : join(swap.folder, file.slice(at + marker(swap.name).length));
}

/** Sends every import of the package to the swapped version. Its peers stay the project's, so there is one of each. */
export function swapPlugin(swap: Published, project: string): Plugin {
  const peers = Object.keys(readManifest(swap.folder)?.peerDependencies ?? {}).filter((peer) =>
    findPackage(project, peer),
  );
  const importsOf = (names: string[]) =>
    new RegExp(`^(${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})(/|$)`);
  const home = dirname(modulesOf(swap));
  return {
    name: 'framegate-swap',
    setup(build) {
      const redirect = (filter: RegExp, route: (path: string, from: string) => [string, string] | undefined) =>
        build.onResolve({ filter }, async ({ path, resolveDir, kind, pluginData, with: attributes }) => {
          const [to, from] = (pluginData === REDIRECTED ? undefined : route(path, resolveDir)) ?? [];
          if (to === undefined) return undefined;
          const found = await build.resolve(to, { resolveDir: from, kind, with: attributes, pluginData: REDIRECTED });
          if (found.errors.length === 0) return found;
          return { errors: [{ text: `With ${swap.name}@${swap.version}, "${path}" cannot be resolved` }] };
        });
      // esbuild resolves what an alias stands for from the project's folder, without asking any plugin.
      for (const [alias, target] of Object.entries(build.initialOptions.alias ?? {})) {
        const file = resolve(project, target);
        const swapped = importsOf([swap.name]).test(target) ? target : swapFile(swap, file);
        if (swapped !== file) redirect(importsOf([alias]), (path) => [swapped + path.slice(alias.length), home]);
      }
      redirect(importsOf([swap.name]), (path) => [path, home]);
      redirect(/node_modules/, (path, from) => {
        const file = resolve(
          path.startsWith('/') && !existsSync(dirname(path)) ? join(project, path) : resolve(from, path),
        );
        return swapFile(swap, file) === file ? undefined : [swapFile(swap, file), home];
      });
      if (peers.length > 0)
        redirect(importsOf(peers), (path, from) => (isWithin(home, from) ? [path, project] : undefined));
    },
  };
}

/** Every place under `folder` where a package called `name` is installed, links included. */
function copiesOf(name: string, folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (`${path}${sep}`.endsWith(marker(name))) return [path];
    return entry.isDirectory() && entry.name !== '.git' ? copiesOf(name, path) : [];
  });
}

/** For a tree that its own tools will build: afterwards the swapped version is the only one that they can find. */
export function swapInTree(swap: Published, top: string, project: string): void {
  const modules = join(project, 'node_modules');
  for (const each of [modules, join(top, 'node_modules')]) {
    detach(each);
    detach(dirname(join(each, swap.name)));
  }
  const place = join(modules, swap.name);
  // The link at the top serves the other packages of a workspace, when none of them had it installed.
  const others = new Set([...copiesOf(swap.name, top), join(top, 'node_modules', swap.name)]);
  rmSync(place, { recursive: true, force: true });
  for (const [name, folder] of packagesIn(modulesOf(swap))) {
    if (name === swap.name || !findPackage(project, name))
      copyFolder(folder, join(modules, name), folder, join(modules, name));
  }
  for (const other of others) if (other !== place) link(other, place);
}
