import { dirname } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { FramegateError } from '../../../model/errors.js';
import { tryGit } from '../../../revisions/repository.js';
import type { Sides } from '../../../timing/pair.js';

/** A line of the base, one of the head, or both, by index. */
export type LinePair = Partial<Sides<number>>;

/** A run of lines that the two sides share, or that differs. `at` is where it starts in the head. */
export interface Run {
  isChanged: boolean;
  at: number;
  pairs: LinePair[];
}

/** Settings of the user's would merge hunks or run other programs. Indentation is ignored, so wrapped code stays put. */
const DIFF = 'diff --no-index --no-ext-diff --no-textconv --no-color --text --histogram -w -U0 --inter-hunk-context=0';
const LOOK_AHEAD = 20;

const range = (start: number, end: number) => Array.from({ length: end - start }, (_, index) => start + index);

function likeness(one: string, other: string): number {
  const [a = '', b = ''] = [one, other].map((text) => text.trim().slice(0, 200));
  return 1 - distance(a, b) / Math.max(a.length, b.length, 1);
}

/** Pairs each removed line with the added line that it became, and the lines between those in their order. */
function pairLines(removed: number[], added: number[], lines: Sides<string[]>): LinePair[] {
  const pairs: LinePair[] = [];
  const [waiting, ahead] = [[] as number[], [...added]];
  const pairInOrder = (bases: number[], heads: number[]) => {
    for (const at of range(0, Math.max(bases.length, heads.length))) pairs.push({ base: bases[at], head: heads[at] });
  };
  for (const base of removed) {
    const scores = ahead.slice(0, LOOK_AHEAD).map((head) => likeness(lines.base[base] ?? '', lines.head[head] ?? ''));
    const best = scores.indexOf(Math.max(0.5, ...scores));
    if (best >= 0) {
      pairInOrder(waiting.splice(0), ahead.splice(0, best));
      pairs.push({ base, head: ahead.shift() });
    } else waiting.push(base);
  }
  pairInOrder(waiting, ahead);
  return pairs;
}

/** The two files as runs of lines, with the hunks that git finds. `lines` are theirs. */
export async function diffLines(files: Sides<string>, lines: Sides<string[]>): Promise<Run[]> {
  const words = [...DIFF.split(' '), '--', files.base, files.head];
  const { ok, stdout, tail } = await tryGit(dirname(files.base), words, { GIT_DIFF_OPTS: '' });
  // Git ends with 1 for files that differ, too.
  if (!ok && !stdout && tail.trim()) throw new FramegateError(`Git could not compare ${files.head}:\n${tail}`);
  const runs: Run[] = [];
  let at = 0;
  const keepUntil = (end: number) =>
    runs.push({ isChanged: false, at, pairs: range(at, end).map((head) => ({ head })) });
  for (const header of stdout.split('\n')) {
    const sides = /^@@ -([\d,]+) \+([\d,]+) @@/.exec(header)?.slice(1);
    const [base, head] = (sides ?? []).map((side) => {
      const [first = 0, count = 1] = side.split(',').map(Number);
      const start = count === 0 ? first : first - 1;
      return { start, indices: range(start, start + count) };
    });
    if (!base || !head) continue;
    keepUntil(head.start);
    runs.push({ isChanged: true, at: head.start, pairs: pairLines(base.indices, head.indices, lines) });
    at = head.start + head.indices.length;
  }
  keepUntil(lines.head.length);
  return runs;
}
