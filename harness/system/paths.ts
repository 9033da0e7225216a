import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

/** `folder` and each folder above it, innermost first, as far as `top` or the root of the disk. */
export function upwards(folder: string, top?: string): string[] {
  return folder === top || dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder), top)];
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The place in the tree `to` that `path` has in the tree `from`. */
export function counterpart(path: string, from: string, to: string): string {
  return join(to, relative(from, path));
}

/** The folder that an import of package `name` from `folder` leads to. */
export function findPackage(folder: string, name: string): string | undefined {
  return upwards(folder)
    .map((each) => join(each, 'node_modules', name))
    .find((each) => existsSync(join(each, 'package.json')));
}
