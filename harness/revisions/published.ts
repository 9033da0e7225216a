import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import semver from 'semver';
import * as z from 'zod';
import { FramegateError } from '../model/errors.js';
import type { Cache } from './cache.js';
import { installFolder } from './dependencies.js';
import { readManifest } from './manifest.js';
import { runProgram } from './program.js';

/** One published version, installed in the cache with its dependencies nested inside it and its peers beside it. */
export interface Published {
  name: string;
  version: string;
  folder: string;
}

const listingSchema = z.object({
  versions: z.union([z.array(z.string()), z.string().transform((only) => [only])]),
  'dist-tags': z.record(z.string(), z.string()).catch({}),
});

async function readListing(project: string, name: string): Promise<z.infer<typeof listingSchema>> {
  const args = ['view', '--json', '--no-workspaces', '--', name, 'versions', 'dist-tags'];
  const { ok, stdout, tail } = await runProgram('npm', args, { cwd: installFolder(project) ?? project });
  const listing = ok && stdout.trim() ? listingSchema.safeParse([JSON.parse(stdout)].flat()[0]).data : undefined;
  if (listing) return listing;
  throw new FramegateError(
    `npm could not list the versions of ${name}:\n${tail}\nCheck the name, and that \`npm view ${name}\` works here.`,
  );
}

function unpublished(name: string, wanted: string, versions: string[]): FramegateError {
  const sorted = semver.sort(versions);
  const near = semver.coerce(wanted);
  const after = near ? sorted.findIndex((each) => semver.gt(each, near)) : -1;
  const nearest = after < 0 ? sorted.slice(-3) : sorted.slice(Math.max(0, after - 2), after + 2);
  return new FramegateError(`${name} has no published version "${wanted}". The nearest are ${nearest.join(', ')}.`);
}

/** An exact version needs no network; a tag or a range is looked up. */
export async function resolveVersion(project: string, name: string, wanted: string): Promise<string> {
  const exact = semver.valid(wanted);
  if (exact) return exact;
  const { versions, 'dist-tags': tags } = await readListing(project, name);
  const version = semver.valid(tags[wanted]) ?? semver.maxSatisfying(versions, wanted);
  if (version) return version;
  throw unpublished(name, wanted, versions);
}

/** The versions from `base` to `head`, both included. Prereleases count only when an end is one. */
export async function versionsBetween(project: string, name: string, base: string, head: string): Promise<string[]> {
  const { versions } = await readListing(project, name);
  for (const end of [base, head]) if (!versions.includes(end)) throw unpublished(name, end, versions);
  const [low, high] = semver.lt(base, head) ? [base, head] : [head, base];
  const wantsPrereleases = semver.prerelease(base) || semver.prerelease(head);
  const between = semver
    .sort(versions)
    .filter(
      (each) => semver.gte(each, low) && semver.lte(each, high) && (wantsPrereleases || !semver.prerelease(each)),
    );
  return low === base ? between : between.reverse();
}

export async function installPublished(
  cache: Cache,
  project: string,
  { name, version }: Omit<Published, 'folder'>,
  onProgress?: (message: string) => void,
): Promise<Published> {
  // The project's .npmrc may name a private registry.
  const settingsFile = join(installFolder(project) ?? project, '.npmrc');
  const settings = existsSync(settingsFile) ? await readFile(settingsFile, 'utf8') : '';
  const key = [name, version, settings, process.env.npm_config_registry];
  const entry = await cache.entry('package', key, async (cwd) => {
    onProgress?.(`installing ${name}@${version}`);
    await writeFile(join(cwd, 'package.json'), JSON.stringify({ private: true, dependencies: { [name]: version } }));
    await writeFile(join(cwd, '.npmrc'), settings, { mode: 0o600 });
    // --force gets past an old version's peer conflicts and engine limits, which mean nothing to a page.
    const flags = ['--install-strategy=shallow', '--ignore-scripts', '--force', '--no-audit', '--no-fund'];
    const { ok, tail } = await runProgram('npm', ['install', `--prefix=${cwd}`, ...flags, '--loglevel=error'], { cwd });
    await rm(join(cwd, '.npmrc'));
    if (ok && readManifest(join(cwd, 'node_modules', name))?.version === version) return;
    if (/\b(ETARGET|E404)\b/.test(tail)) {
      const { versions } = await readListing(project, name);
      if (!versions.includes(version)) throw unpublished(name, version, versions);
    }
    throw new FramegateError(
      `npm could not install ${name}@${version}:\n${tail}\nCheck that \`npm view ${name}@${version}\` works here.`,
    );
  });
  return { name, version, folder: join(entry, 'node_modules', name) };
}
