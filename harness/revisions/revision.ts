import { FramegateError } from '../model/errors.js';
import { resolveVersion, versionsBetween } from './published.js';
import { commitsBetween, mergedCommits, resolveCommit } from './repository.js';

/** `label` is the revision as the user named it. */
export type Revision = { label: string } & (
  | { kind: 'working' }
  | { kind: 'commit'; hash: string }
  | { kind: 'npm'; name: string; version: string }
);

export const WORKING_TREE: Revision = { kind: 'working', label: 'working tree' };

/** npm's rules for a name, and only the characters of versions, ranges and tags: no URL, path or option gets through. */
const NPM_SPECIFIER = /^npm:((?:@[a-z0-9][\w.-]*\/[\w]|[a-z0-9])[\w.-]*)@([\w^~<>=*][\w.+^~<>=*| -]*)$/i;

/** Pins what the user named to one commit or one published version. */
export async function resolveRevision(project: string, label: string | undefined): Promise<Revision> {
  if (label === undefined) return WORKING_TREE;
  if (!label.startsWith('npm:')) {
    if (label === '' || label.startsWith('-') || label.includes('\0')) {
      throw new FramegateError(`"${label}" is not a revision. Name a git ref, or a version as in npm:three@0.176.0.`);
    }
    return { kind: 'commit', label, hash: await resolveCommit(project, label) };
  }
  const [, name, wanted] = NPM_SPECIFIER.exec(label) ?? [];
  if (!name || !wanted) {
    throw new FramegateError(`"${label}" does not name a package and a version. Write it as in npm:three@0.176.0.`);
  }
  return { kind: 'npm', label, name, version: await resolveVersion(project, name, wanted) };
}

const commitAt = (hash: string): Revision => ({ kind: 'commit', label: hash.slice(0, 12), hash });

/** Every revision from `base` to `head`, both included, labelled so that each can be named again. */
export async function revisionsBetween(project: string, base: Revision, head: Revision): Promise<Revision[]> {
  if (base.kind === 'commit' && head.kind === 'commit') {
    return (await commitsBetween(project, base.hash, head.hash)).map(commitAt);
  }
  if (base.kind === 'npm' && head.kind === 'npm' && base.name === head.name) {
    const versions = await versionsBetween(project, base.name, base.version, head.version);
    return versions.map((version) => ({ ...base, label: `npm:${base.name}@${version}`, version }));
  }
  throw new FramegateError(
    `Nothing lies between ${base.label} and ${head.label}. Give --base and --head two git refs, or two versions of one package.`,
  );
}

/** The branch that was merged between two neighbours, if one was. */
export async function branchBetween(project: string, before: Revision, after: Revision): Promise<Revision[]> {
  if (before.kind !== 'commit' || after.kind !== 'commit') return [];
  return (await mergedCommits(project, before.hash, after.hash)).map(commitAt);
}
