import { realpath } from 'node:fs/promises';
import { FramegateError } from '../model/errors.js';
import { suggest } from '../model/suggestion.js';
import { type Outcome, runProgram } from './program.js';

/** Inside a git hook these name the user's repository, whichever folder a command runs in. */
const HOOK_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
const FETCH_ALL = 'Run `git fetch --unshallow`; in GitHub Actions, give actions/checkout `fetch-depth: 0`.';

export function envOutsideHook(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.test(name)));
}

export function tryGit(cwd: string, args: readonly string[], env?: NodeJS.ProcessEnv): Promise<Outcome> {
  // Without optional locks, even `git status` leaves the index alone.
  return runProgram('git', args, { cwd, env: { ...envOutsideHook(), GIT_OPTIONAL_LOCKS: '0', ...env } });
}

export async function git(cwd: string, args: readonly string[], env?: NodeJS.ProcessEnv): Promise<string> {
  const { ok, stdout, tail } = await tryGit(cwd, args, env);
  if (!ok) throw new FramegateError(`\`git ${args.join(' ')}\` failed in ${cwd}:\n${tail}`);
  return stdout.replace(/\n$/, '');
}

/** The top folder of the repository that holds `folder`. */
export async function findRepository(folder: string): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(folder, ['rev-parse', '--show-toplevel']);
  return ok ? realpath(stdout.replace(/\n$/, '')) : undefined;
}

export async function isIgnored(folder: string, path: string): Promise<boolean> {
  return (await tryGit(folder, ['check-ignore', '--quiet', '--', path])).ok;
}

async function isShallow(folder: string): Promise<boolean> {
  return (await git(folder, ['rev-parse', '--is-shallow-repository'])) === 'true';
}

export async function findCommit(folder: string, ref: string): Promise<string | undefined> {
  const parse = (name: string) => tryGit(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  // In two steps, since a suffix would become part of the pattern in ":/message".
  const object = (await parse(ref)).stdout.trim();
  return /^[0-9a-f]+$/.test(object) ? (await parse(`${object}^{commit}`)).stdout.trim() || undefined : undefined;
}

export async function resolveCommit(folder: string, ref: string): Promise<string> {
  const commit = await findCommit(folder, ref);
  if (commit) return commit;
  const inside = await tryGit(folder, ['rev-parse', '--git-dir']);
  if (!inside.ok) {
    throw new FramegateError(
      `"${ref}" is read as a git ref, but git finds no repository at ${folder}:\n${inside.tail}\nRun this in your repository, or name a published version, as in npm:three@0.176.0.`,
    );
  }
  const names = (await git(folder, ['for-each-ref', '--format=%(refname:short)'])).split('\n').filter(Boolean);
  const unknown = `Git does not know the revision "${ref}".`;
  const remote = names.find((name) => name.endsWith(`/${ref}`));
  if (remote) throw new FramegateError(`${unknown} Did you mean "${remote}"?`);
  if (/^@?[\w./-]+@[\d^~]/.test(ref)) throw new FramegateError(`${unknown} Did you mean "npm:${ref}"?`);
  if (await isShallow(folder)) throw new FramegateError(`${unknown} This is a shallow clone. ${FETCH_ALL}`);
  throw new FramegateError(`${unknown}${suggest(ref, names)} If it exists only on the remote, run \`git fetch\`.`);
}

/**
 * The commits from `base` to `head`, both included, each a parent or child of the next. It follows first parents as
 * far as it can, so a merged branch counts as its merge. Either end may be the newer one.
 */
export async function commitsBetween(folder: string, base: string, head: string): Promise<string[]> {
  const descend = async (older: string, newer: string) => {
    const lines = (await git(folder, ['rev-list', '--parents', '--ancestry-path', `${older}..${newer}`])).split('\n');
    const parents = new Map(lines.map((line) => [line.split(' ')[0], line.split(' ').slice(1)]));
    const path = [newer];
    for (let commit: string | undefined = newer; commit !== older; path.push(commit)) {
      commit = parents.get(commit)?.find((parent) => parent === older || parents.has(parent));
      if (commit === undefined) return undefined;
    }
    return path;
  };
  const path = (await descend(base, head))?.reverse() ?? (await descend(head, base));
  if (path) return path;
  const fork = (await tryGit(folder, ['merge-base', base, head])).stdout.trim();
  const remedy = fork
    ? `Use the commit where they part as the base: --base ${fork.slice(0, 12)}`
    : (await isShallow(folder))
      ? `This is a shallow clone. ${FETCH_ALL}`
      : 'Name two commits of one branch.';
  throw new FramegateError(`Neither of ${base.slice(0, 12)} and ${head.slice(0, 12)} leads to the other. ${remedy}`);
}

/** The branch that `merge` brought into its parent `before`, from where it forked to its tip. Empty for other commits. */
export async function mergedCommits(folder: string, before: string, merge: string): Promise<string[]> {
  const parents = (await git(folder, ['rev-parse', `${merge}^@`])).split('\n');
  const tip = parents.includes(before) && parents.find((parent) => parent !== before);
  const fork = tip && (await tryGit(folder, ['merge-base', before, tip])).stdout.trim();
  return tip && fork ? commitsBetween(folder, fork, tip) : [];
}
