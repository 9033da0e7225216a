// Which edits cannot be applied without which. What this misses shows as a tree that does not run.
import { posix } from 'node:path';
import { codeOf, declaredIn, depthChange, wordsIn } from './code-lines.js';
import { type ChangedFile, type Edit, editsOf } from './edit.js';
import { isLockfile, requiredBy } from './lockfile.js';

type Need = [edit: Edit, needed: Edit];

const both = (one: Edit, other: Edit): Need[] => [
  [one, other],
  [other, one],
];

function indexBy(edits: readonly Edit[], keysOf: (edit: Edit) => string[]): Map<string, Edit[]> {
  const index = new Map<string, Edit[]>();
  for (const edit of edits)
    for (const key of new Set(keysOf(edit))) index.get(key)?.push(edit) ?? index.set(key, [edit]);
  return index;
}

/** A new name is declared before it is used, and an old one is used no more before its declaration goes. */
function* namesNeeds(files: readonly ChangedFile[], side: 'added' | 'removed'): Generator<Need> {
  const [other, otherText] = side === 'added' ? (['removed', 'base'] as const) : (['added', 'head'] as const);
  const only = (read: (line?: string) => string[]) => (edit: Edit) =>
    read(edit[side]).filter((word) => !read(edit[other]).includes(word));
  const [declared, used] = [only(declaredIn), only((line) => wordsIn(codeOf(line)))];
  const lasting = new Map(files.map((file) => [file, new Set(wordsIn(file.texts?.[otherText]))]));
  const isShared = (edit: Edit) => !/^(const|let|var|import)\b/.test(codeOf(edit[side]));
  const offered = files.map((file) =>
    indexBy(editsOf([file]), (edit) => declared(edit).filter((word) => !lasting.get(file)?.has(word))),
  );
  for (const [at, file] of files.entries()) {
    for (const hunk of file.hunks) {
      const nearest = new Map<string, Edit>();
      for (const edit of hunk) {
        for (const word of used(edit)) {
          const isImported = new RegExp(`^import\\b|\\.${word.replaceAll('$', '\\$')}\\b`).test(codeOf(edit[side]));
          if (!isImported && declared(edit).includes(word)) continue;
          const own = nearest.get(word) ?? offered[at]?.get(word)?.find((each) => each !== edit);
          const foreign = () => offered.flatMap((index) => index.get(word)?.filter(isShared) ?? [])[0];
          const declarer = own ?? (isImported && !lasting.get(file)?.has(word) ? foreign() : undefined);
          if (declarer) yield side === 'added' ? [edit, declarer] : [declarer, edit];
        }
        for (const word of declared(edit)) nearest.set(word, edit);
      }
    }
  }
}

/** A bracket comes and goes with its partner, and a line with the block around it. */
function* bracketNeeds({ hunks }: ChangedFile): Generator<Need> {
  const open: { edit: Edit; sign: number }[] = [];
  for (const hunk of hunks) {
    for (const edit of hunk) {
      const around = open.at(-1);
      if (around && hunk.includes(around.edit)) yield around.sign > 0 ? [edit, around.edit] : [around.edit, edit];
      const change = depthChange(edit);
      for (let left = Math.abs(change); left > 0; left--) {
        const partner = open.at(-1)?.sign === -Math.sign(change) ? open.pop() : undefined;
        if (partner) yield* both(edit, partner.edit);
        else open.push({ edit, sign: Math.sign(change) });
      }
    }
  }
}

/** A file is there while a line names it. */
function* fileNeeds(files: readonly ChangedFile[]): Generator<Need> {
  const stemOf = (path: string) => posix.basename(path.replace(/\/index\.\w+$/, '')).replace(/[.?].*/, '');
  const paths = (line?: string) => codeOf(line).match(/[^"'`(\s]*[./][^"'`()\s]*(?=["'`])/g) ?? [];
  const naming = (side: 'added' | 'removed') => indexBy(editsOf(files), (edit) => paths(edit[side]).map(stemOf));
  const [gained, lost] = [naming('added'), naming('removed')];
  for (const { placing, basePath, headPath, hunks } of files) {
    if (!placing) continue;
    for (const edit of (headPath && gained.get(stemOf(headPath))) || []) yield [edit, placing];
    for (const edit of (basePath && lost.get(stemOf(basePath))) || []) yield [placing, edit];
    const isMoved = basePath && headPath && posix.dirname(basePath) !== posix.dirname(headPath);
    for (const edit of hunks.flat()) {
      if (!basePath) yield [edit, placing];
      else if (isMoved && paths(edit.added).some((path) => path.startsWith('.'))) yield* both(edit, placing);
    }
  }
}

/** A line that moved is in one place at a time, or it would seem to cost twice. */
function* moveNeeds(edits: readonly Edit[]): Generator<Need> {
  const by = (side: 'added' | 'removed') =>
    indexBy(edits, (edit) => [codeOf(edit[side])].filter((code) => /\w{3}/.test(code)));
  const removals = by('removed');
  for (const [code, [to, ...more]] of by('added')) {
    const [from, ...others] = removals.get(code) ?? [];
    if (to && from && more.length + others.length === 0) yield* both(to, from);
  }
}

/** A package's version changes in package.json and in the lockfile at once, and before it is imported. */
function* packageNeeds(edits: readonly Edit[]): Generator<Need> {
  const locks = edits.filter(({ path }) => isLockfile(path));
  for (const edit of edits) {
    const name = requiredBy(edit);
    if (name === undefined) continue;
    for (const lock of locks) {
      if (lock.package === name) yield* both(edit, lock);
      else if (lock.package === undefined) yield [lock, edit];
    }
    const imports = (line = '') => line.split(/["']/).some((text) => `${text}/`.startsWith(`${name}/`));
    for (const user of edits) if (user.path !== edit.path && !edit.removed && imports(user.added)) yield [user, edit];
  }
}

export function findNeeds(files: readonly ChangedFile[]): (edit: Edit) => Edit[] {
  const edits = editsOf(files);
  const needs = new Map(edits.map((edit) => [edit, new Set<Edit>()]));
  const lists = [
    namesNeeds(files, 'added'),
    namesNeeds(files, 'removed'),
    ...files.map(bracketNeeds),
    fileNeeds(files),
    moveNeeds(edits),
    packageNeeds(edits),
  ];
  for (const list of lists) for (const [edit, needed] of list) if (edit !== needed) needs.get(edit)?.add(needed);
  return (edit) => [...(needs.get(edit) ?? [])];
}
