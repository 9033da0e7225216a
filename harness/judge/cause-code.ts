// Causes for counts of script work: the user's statements, and the packages' functions.
import { greatest, rollup, sum } from 'd3-array';
import type { CodeCause, SourceLine } from '../model/causes.js';
import type { CallSite } from '../model/result.js';
import { decodeShares, encodeShares, hash, rounded, type Share, type Shares } from './cause-digest.js';
import { growthOf } from './cause-growth.js';

type Line = Extract<CodeCause, { kind: 'line' }>;

const MOST_SHOWN = 10;
const MOST_LINES_SHOWN = 5;
/** A row with less of the growth than this explains nothing. */
const SMALLEST_SHARE = 0.01;

const isLine = (cause: CodeCause): cause is Line => cause.kind === 'line';
const placeOf = ({ file, line }: SourceLine) => `${file}:${line}`;

/** A statement is known by its shape, which a rename or a reformat leaves alone. An engine's function keeps its name. */
function shareOf({ kind, name, at, shape, amount }: CodeCause): Share {
  const share = { group: kind, amount: Math.round(amount * 10) / 10 };
  if (kind === 'function') return { ...share, key: hash(name.replace(/\d+\b/g, '')), detail: hash(`${shape}`) };
  return { ...share, key: hash(`${shape}`), detail: hash(name + at.text.replace(/\s+/g, '')) };
}

const ownShareOf = (line: Line): Share => ({ ...shareOf({ ...line, amount: line.ownOps ?? 0 }), group: 'own' });

/** The largest lines and functions and, for those lines that call packages, the part that is their own. */
export function digestCode(code: CodeCause[], limit: number): string {
  const lines = code.filter(isLine);
  const listed = encodeShares(lines.map(shareOf), limit / 2);
  const keys = new Set(decodeShares(listed).listed.map(({ key }) => key));
  const callers = lines.filter((line) => line.ownOps && keys.has(shareOf(line).key));
  const functions = code.filter((cause) => !isLine(cause));
  return [listed, encodeShares(callers.map(ownShareOf), limit), encodeShares(functions.map(shareOf), limit)]
    .filter(Boolean)
    .join(' ');
}

/** The lines that only stand above a package that got dearer: they do no more themselves than they did. */
function unchangedCallers(code: CodeCause[], base: Shares): Set<CodeCause> {
  const callers = code.filter(isLine).filter(({ ownOps }) => ownOps);
  const listed = base.listed.filter(({ group }) => group === 'own');
  const growth = growthOf(callers.map(ownShareOf), { listed, remainders: new Map() }, false);
  return new Set(callers.filter((_, index) => growth[index] === 0));
}

/** The user's lines that do more, with the package work beneath them, and then the packages' functions that grew. */
export function codeRows(code: CodeCause[], digest: string): CallSite[] {
  const base = decodeShares(digest);
  const grown = (['line', 'function'] as const).flatMap((kind) => {
    const same = code.filter((cause) => cause.kind === kind);
    const listed = base.listed.filter(({ group }) => group === kind);
    const growth = growthOf(same.map(shareOf), { ...base, listed }, true);
    return same.map((cause, index) => ({ cause, count: growth[index] ?? 0 }));
  });
  const ofLines = rollup(
    grown.filter(({ cause }) => isLine(cause)),
    (same) => sum(same, ({ count }) => count),
    ({ cause }) => placeOf(cause.at),
  );
  const unchanged = unchangedCallers(code, base);
  const rows = new Map<string, CallSite & { isLine: boolean }>();
  for (const { cause, count } of grown.filter((each) => each.count > 0)) {
    if (unchanged.has(cause)) continue;
    const callers = isLine(cause) ? [] : cause.callers;
    const via = greatest(callers, ({ at, amount }) => Math.min(amount, ofLines.get(placeOf(at)) ?? 0))?.at;
    const { file, line } = cause.at;
    const key = isLine(cause) ? placeOf(cause.at) : `${placeOf(cause.at)} ${cause.name}`;
    const row = rows.get(key) ?? { file, line, count: 0, name: cause.name, isLine: isLine(cause) };
    rows.set(key, {
      ...row,
      count: rounded(row.count + count),
      ...(via && { via: { file: via.file, line: via.line } }),
    });
  }
  const ranked = [...rows.values()].sort((a, b) => b.count - a.count);
  const least = SMALLEST_SHARE * Math.max(sum(ofLines.values()), ranked[0]?.count ?? 0);
  const lines = ranked.filter((row) => row.isLine && row.count >= least);
  const functions = ranked.filter((row) => !row.isLine && row.count >= least / 10);
  return [...lines.slice(0, Math.max(MOST_LINES_SHOWN, MOST_SHOWN - functions.length)), ...functions]
    .slice(0, MOST_SHOWN)
    .map(({ isLine: _, ...row }) => row);
}
