import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import type { Site } from '../../model/site.js';
import { readJson, readManifest } from '../../revisions/manifest.js';
import { packageFolderOf } from '../../revisions/swap.js';
import { PACKAGE_ROOT } from '../../system/bundles.js';
import { isWithin } from '../../system/paths.js';
import type { Side } from './sides.js';

const mapSchema = z.object({ sourceRoot: z.string().catch(''), sources: z.array(z.string().catch('')) });
export const HARNESS = join(PACKAGE_ROOT, 'dist', 'harness');

/** What a built script was made from, by the source map beside it. */
function sourcesOf(file: string): string[] {
  const isPackage = file.includes(`${sep}node_modules${sep}`);
  const map = isPackage ? undefined : mapSchema.safeParse(readJson(`${file}.map`)).data;
  return map?.sources.map((source) => resolve(dirname(file), map.sourceRoot, source)) ?? [];
}

/** Where a site's code and assets have really come from, so far. */
export class Provenance {
  readonly files: readonly string[];

  constructor(
    site: Site,
    private readonly side: Side,
  ) {
    const served = [...(site.served?.values() ?? [])].flatMap((content) => ('file' in content ? [content.file] : []));
    const files = [...site.inputs, ...served, ...served.flatMap(sourcesOf)];
    this.files = files.filter(existsSync).map((file) => realpathSync.native(file));
  }

  /** The versions of package `name` that it loaded: one, unless the project holds several copies. */
  versionsOf(name: string): string[] {
    const folders = new Set(this.files.flatMap((file) => packageFolderOf(file, name) ?? []));
    return [...new Set([...folders].flatMap((folder) => readManifest(folder)?.version ?? []))].sort();
  }

  /** Why this side did not measure its own revision, if it did not. */
  findFault(other: Side): string | undefined {
    const { label, top, swap, borrowed, workingTop } = this.side;
    const stray = swap && this.versionsOf(swap.name).find((version) => version !== swap.version);
    if (swap && stray) {
      return `${label} loaded ${swap.name} ${stray}, which was built into the site beforehand or imported by a path of its own. Import it by name, or set \`build\` in the config so that each side is built.`;
    }
    // The cache may lie inside the project, so a file belongs to the innermost tree that holds it.
    const own = [top, HARNESS, ...borrowed, ...(swap ? [swap.folder.slice(0, -swap.name.length)] : [])];
    const trees = [...own, other.top, workingTop].sort((a, b) => b.length - a.length);
    for (const file of this.files) {
      const home = trees.find((tree) => isWithin(tree, file));
      if (home === undefined || own.includes(home)) continue;
      const owner = home === workingTop ? 'the working tree' : other.label;
      return `${label} loaded ${relative(home, file)} from ${owner}, so the comparison would hide a change in that file. Replace the absolute path or link that leads there with a relative one.`;
    }
    return undefined;
  }
}
