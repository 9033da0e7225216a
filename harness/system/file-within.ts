import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin } from './paths.js';

/** Where package managers keep what they install. */
const IN_STORE = /[\\/](node_modules|\.pnpm)([\\/][^.\\/][^\\/]*){0,2}$/;

const isPackage = (folder: string) =>
  existsSync(join(folder, 'package.json')) || IN_STORE.test(realpathSync.native(folder));

/** Whether a path, once its links are followed, is still in `folder` and in nothing hidden. It throws if there is none. */
function staysWithin(folder: string, segments: string[]): boolean {
  const modules = segments.indexOf('node_modules');
  const [top, real] = [[], modules < 0 ? segments : segments.slice(0, modules)].map((path) =>
    realpathSync.native(join(folder, ...path)),
  ) as [string, string];
  if (!isWithin(top, real) || /(^|[\\/])\./.test(relative(top, real))) return false;
  if (modules < 0) return true;
  // A package may be a link to anywhere, and is then a root of its own.
  const end = Math.min(modules + (segments[modules + 1]?.startsWith('@') ? 3 : 2), segments.length - 1);
  const root = join(folder, ...segments.slice(0, end));
  return end > modules && isPackage(root) && staysWithin(root, segments.slice(end));
}

/**
 * The file at a URL path within a folder: never a dotfile, and never one outside it. The only links that lead outside
 * are the packages in `node_modules`, where package managers put them.
 */
export function fileWithin(folder: string, path: string): string | undefined {
  const segments = path.split(/[\\/]/).filter(Boolean);
  if (path.includes('\0') || segments.some((segment) => segment.startsWith('.'))) return undefined;
  const file = join(folder, ...segments);
  try {
    return statSync(file).isFile() && staysWithin(folder, segments) ? file : undefined;
  } catch {
    return undefined;
  }
}
