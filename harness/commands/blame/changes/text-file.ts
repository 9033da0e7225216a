import type { Sides } from '../../../timing/pair.js';
import type { Edit, Hunk } from './edit.js';
import { diffLines, type Run } from './line-diff.js';

/** A file's content as edits. */
export interface Content {
  hunks: Hunk[];
  bytesWith(applied: ReadonlySet<Edit>): Buffer;
}

/** One side's file, and its bytes. */
export interface Version {
  file: string;
  bytes: Buffer;
}

/** Latin-1 gives back every byte, whatever the encoding. A carriage return stays with its line. */
const linesOf = (bytes: Buffer) => (bytes.length === 0 ? [] : bytes.toString('latin1').replace(/\n$/, '').split('\n'));
const readable = (line: string | undefined) => line && Buffer.from(line, 'latin1').toString().replace(/\r$/, '');

/** One edit for each line that differs. Without a `base`, every line is new. */
export async function splitText(path: string, base: Version | undefined, head: Version): Promise<Content> {
  const lines: Sides<string[]> = { base: base ? linesOf(base.bytes) : [], head: linesOf(head.bytes) };
  const runs: Run[] = base
    ? await diffLines({ base: base.file, head: head.file }, lines)
    : [{ isChanged: true, at: 0, pairs: lines.head.map((_, index) => ({ head: index })) }];
  const rows = runs.map(({ isChanged, at, pairs }) => {
    let next = at + 1;
    return pairs.map((pair) => {
      const [before, after] = [lines.base[pair.base ?? -1], lines.head[pair.head ?? -1]];
      const line = Math.max(1, Math.min(after === undefined ? next : next++, lines.head.length));
      const edit = isChanged ? { path, line, removed: readable(before), added: readable(after) } : undefined;
      return { before, after, edit };
    });
  });
  return {
    hunks: rows.map((run) => run.flatMap(({ edit }) => edit ?? [])).filter((hunk) => hunk.length > 0),
    bytesWith(applied) {
      const chosen = rows
        .flat()
        .flatMap(({ before, after, edit }) => (edit && !applied.has(edit) ? before : after) ?? []);
      return Buffer.from(`${chosen.join('\n')}\n`, 'latin1');
    },
  };
}
