import { tokenizer } from 'acorn';
import type { Position } from '../../model/position.js';
import type { Lines } from '../../sources/lines.js';
import type { SourceResolver } from '../../sources/source-maps.js';
import { isServed } from '../../sources/stack-lines.js';
import type { StackFunction } from './snapshot.js';

const LONGEST_FUNCTION = 50_000;

/** The names in the function that `code` begins with, each at its line from 1 and its column from 0. */
function namesIn(code: string): { name: string; line: number; column: number }[] {
  const names = [];
  let depth = 0;
  try {
    for (const { type, start, end, loc } of tokenizer(code, { ecmaVersion: 'latest', locations: true })) {
      if (/^\$?[{[(]$/.test(type.label)) depth++;
      else if (/^[}\])]$/.test(type.label)) depth--;
      else if (loc && /^(name|privateId)$/.test(type.label)) names.push({ name: code.slice(start, end), ...loc.start });
      if (depth < 0 || (depth === 0 && /^[};,]$/.test(type.label) && !/^\s*[,)=]/.test(code.slice(end, end + 9))))
        break;
    }
  } catch {
    // The text was cut in the middle of a token, or goes on as HTML.
  }
  return names;
}

/** The first place in a function that has the first of `hints` that it has at all; or else its start. */
export function findInFunction(lines: Lines, [url, line, column]: Position, hints: string[]): Position {
  const names = namesIn(
    lines
      .slice(line - 1, line + 2000)
      .join('\n')
      .slice(column - 1, column + LONGEST_FUNCTION),
  );
  const [found] = hints.flatMap((hint) => names.filter(({ name }) => name === hint || name === `_${hint}`));
  if (!found) return [url, line, column];
  return [url, line + found.line - 1, found.column + (found.line === 1 ? column : 1)];
}

/**
 * V8 tracks which functions made an object, and not which of their lines. The innermost is searched for one of
 * `hints`, and each caller for the name of the function that it called.
 */
export async function refineStack(
  stack: StackFunction[],
  hints: string[],
  sources: SourceResolver,
): Promise<Position[]> {
  const served = stack.filter(({ start }) => isServed(start));
  const urls = [...new Set(served.map(({ start: [url] }) => url))];
  const texts = new Map(await Promise.all(urls.map(async (url) => [url, await sources.linesOf(url)] as const)));
  return served.map(({ start }, depth) => {
    const callee = served[depth - 1]?.name.replace(/.*[. ]/, '');
    return findInFunction(texts.get(start[0]) as Lines, start, callee ? [callee, ...hints] : hints);
  });
}
