import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

const names = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.looseObject({
  name: z.string().optional().catch(undefined),
  version: z.string().optional().catch(undefined),
  packageManager: z.string().catch(''),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});

export type Manifest = z.infer<typeof manifestSchema>;

/** Undefined for a missing or broken file: repositories keep broken ones as fixtures, and npm reports the others. */
export function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch {
    return undefined;
  }
}

export function readManifest(folder: string): Manifest | undefined {
  return manifestSchema.safeParse(readJson(join(folder, 'package.json'))).data;
}

/** Each package that an install adds for this manifest, with its range or other specifier. */
export function requirements(manifest: Manifest): [string, string][] {
  return Object.entries({ ...manifest.optionalDependencies, ...manifest.devDependencies, ...manifest.dependencies });
}
