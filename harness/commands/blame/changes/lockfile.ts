import { posix } from 'node:path';
import { findNodeAtLocation, parse, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import type { Edit } from './edit.js';
import type { Content } from './text-file.js';

const lockSchema = z.looseObject({ packages: z.record(z.string(), z.looseObject({ version: z.string().optional() })) });
const LOCKFILE = /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;
const SETTINGS = /^(package\.json|\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml)$|\.(patch|tgz)$/;

export const isLockfile = (path: string) => LOCKFILE.test(posix.basename(path));
export const affectsInstall = (path: string) => isLockfile(path) || SETTINGS.test(posix.basename(path));

/** The package that a line of package.json asks for, going by the look of it. */
export function requiredBy({ path, added, removed }: Edit): string | undefined {
  if (posix.basename(path) !== 'package.json' || added?.replace(/,\s*$/, '') === removed?.replace(/,\s*$/, '')) return;
  return /^\s*"(?!version")([^"]+)"\s*:\s*"(?:[\^~<>=*\d]|latest|\w+:)/.exec(added ?? removed ?? '')?.[1];
}

/** One edit for each package of an npm lockfile. The install mends whatever a mixture leaves unmet. */
export function splitLockfile(path: string, baseText: string, headText: string): Content | undefined {
  const [base, head] = [baseText, headText].map((text) => lockSchema.safeParse(parse(text)).data);
  const tree = parseTree(headText);
  if (!base || !head || !tree) return undefined;
  const keys = [...new Set([head, base].flatMap(({ packages }) => Object.keys(packages)))];
  const edits = new Map<string, Edit>();
  for (const key of keys.filter((each) => each.includes('node_modules/'))) {
    const [before, after] = [base.packages[key], head.packages[key]];
    if (JSON.stringify(before) === JSON.stringify(after)) continue;
    const name = key.replace(/.*node_modules\//, '');
    const offset = findNodeAtLocation(tree, ['packages', key, 'version'])?.offset ?? 0;
    const summary = `${name} ${before?.version ?? 'absent'} → ${after?.version ?? 'absent'}`;
    edits.set(key, { path, line: headText.slice(0, offset).split('\n').length, summary, package: name });
  }
  return {
    hunks: [...edits.values()].map((edit) => [edit]),
    bytesWith(applied) {
      const packages = keys.map((key) => {
        const edit = edits.get(key);
        return [key, (edit && !applied.has(edit) ? base : head).packages[key]];
      });
      return Buffer.from(JSON.stringify({ ...head, packages: Object.fromEntries(packages) }, undefined, 2));
    },
  };
}
