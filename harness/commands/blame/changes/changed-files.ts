import { readFileSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { formatBytes } from '../../../model/format.js';
import type { Sides } from '../../../timing/pair.js';
import type { ChangedFile, Edit } from './edit.js';
import { isLockfile, splitLockfile } from './lockfile.js';
import { type Content, splitText, type Version } from './text-file.js';

/** A revision's files, as relative paths with forward slashes. */
export interface Listing {
  top: string;
  files: readonly string[];
}

type Found = Version & { path: string; isText: boolean; lines?: Set<string> };

/** Beyond these, a file is data or generated, and is applied whole. */
const MOST = { bytes: 2 ** 21, edits: 3000 };

function linkTarget(file: string): Buffer | undefined {
  try {
    return readlinkSync(file, 'buffer');
  } catch {
    return undefined;
  }
}

function reader({ top, files }: Listing): (path: string) => Found | undefined {
  const listed = new Set(files);
  return (path) => {
    const file = join(top, path);
    // A commit's listing leaves its links out.
    const target = linkTarget(file);
    if (!target && !listed.has(path)) return undefined;
    const bytes = target ?? readFileSync(file);
    return { path, file, bytes, isText: !target && bytes.length < MOST.bytes && !bytes.includes(0) };
  };
}

function linesOf(found: Found): Set<string> {
  found.lines ??= new Set(found.bytes.toString().match(/\w.*/g));
  return found.lines;
}

/** The share of their lines that two files have in common. */
function overlap(one: Found, other: Found): number {
  if (one.bytes.equals(other.bytes)) return 1;
  if (!one.isText || !other.isText) return 0;
  const [a, b] = [linesOf(one), linesOf(other)];
  const shared = [...a].filter((line) => b.has(line)).length;
  const isNamesake = posix.parse(one.path).name === posix.parse(other.path).name;
  return shared / Math.max(a.size, b.size, 1) + (isNamesake ? 0.25 : 0);
}

async function contentOf(base: Found | undefined, head: Found): Promise<Content | undefined> {
  if (isLockfile(head.path)) return base && splitLockfile(head.path, base.bytes.toString(), head.bytes.toString());
  const content = head.isText && (base?.isText ?? true) ? await splitText(head.path, base, head) : undefined;
  return (content?.hunks.flat().length ?? 0) <= MOST.edits ? content : undefined;
}

function wholeEdit(base: Found, head: Found): Edit {
  const differsAt = head.bytes.findIndex((byte, index) => byte !== base.bytes[index]);
  const line = head.isText ? head.bytes.subarray(0, differsAt).toString().split('\n').length : 1;
  const sizes = [base, head].map(({ bytes }) => formatBytes(bytes.length));
  return { path: head.path, line, summary: `changed file, ${sizes.join(' → ')}` };
}

function deletedFile({ path, file }: Found): ChangedFile {
  const placing = { path, line: 1, summary: 'deleted file' };
  const render = (applied: ReadonlySet<Edit>) => (applied.has(placing) ? undefined : { path, from: file });
  return { basePath: path, hunks: [[placing]], placing, render };
}

async function changedFile(base: Found | undefined, head: Found): Promise<ChangedFile> {
  const { path } = head;
  const summary = base ? `renamed from ${base.path}` : `new file, ${formatBytes(head.bytes.length)}`;
  const placing = base?.path === path ? undefined : { path, line: 1, summary };
  const isEdited = !base?.bytes.equals(head.bytes);
  const content = isEdited ? await contentOf(base, head) : undefined;
  const hunks = content?.hunks.length ? content.hunks : base && isEdited ? [[wholeEdit(base, head)]] : [];
  const edits = hunks.flat();
  return {
    basePath: base?.path,
    headPath: path,
    ...(content && !isLockfile(path) && { texts: { base: `${base?.bytes ?? ''}`, head: `${head.bytes}` } }),
    hunks: !placing ? hunks : base ? [[placing], ...hunks] : [[placing, ...edits]],
    placing,
    render(applied) {
      const place = !placing || applied.has(placing) ? path : base?.path;
      if (place === undefined) return undefined;
      const count = edits.filter((edit) => applied.has(edit)).length;
      if (base && count === 0) return { path: place, from: base.file };
      if (!content || count === edits.length) return { path: place, from: head.file };
      return { path: place, bytes: content.bytesWith(applied) };
    },
  };
}

/** Every file that differs between two trees. New files come last. A deleted file that is like a new one was renamed. */
export async function findChangedFiles(trees: Sides<Listing>): Promise<ChangedFile[]> {
  const [inBase, inHead] = [reader(trees.base), reader(trees.head)];
  const [changed, added, deleted] = [[] as ChangedFile[], [] as Found[], new Set<Found>()];
  for (const path of [...new Set([...trees.base.files, ...trees.head.files])].sort()) {
    if (path.split('/').includes('node_modules')) continue;
    const [base, head] = [inBase(path), inHead(path)];
    if (base && head && !base.bytes.equals(head.bytes)) changed.push(await changedFile(base, head));
    if (head && !base) added.push(head);
    if (base && !head) deleted.add(base);
  }
  for (const head of added) {
    const scores = [...deleted].map((base) => overlap(base, head));
    const base = [...deleted][scores.indexOf(Math.max(0.5, ...scores))];
    if (base) deleted.delete(base);
    changed.push(await changedFile(base, head));
  }
  return [...changed, ...[...deleted].map(deletedFile)];
}
