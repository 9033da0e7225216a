import type { Lines } from './lines.js';

/** A function that is longer than this is searched only so far. */
const MOST_LINES = 400;
const MOST_COLUMNS = 20_000;

interface Place {
  /** Both count from 0. */
  lineNumber: number;
  columnNumber: number;
}

/**
 * Where the function whose parameters begin at `start` first calls one of this name. A CPU profile knows which function
 * made a call, and not which line. Undefined where the call is made under another name, as a callback's is.
 */
export function findCall(lines: Lines, start: Place, name: string): Place | undefined {
  let [braces, hasBody] = [0, false];
  for (const [row, line] of lines.slice(start.lineNumber, start.lineNumber + MOST_LINES).entries()) {
    const from = row === 0 ? start.columnNumber : 0;
    for (const { 0: token, index } of line.slice(from, from + MOST_COLUMNS).matchAll(/[\w$]+(?=\()|[{};]/g)) {
      if (token === name) return { lineNumber: start.lineNumber + row, columnNumber: from + index };
      braces += Number(token === '{') - Number(token === '}');
      // Braces that close before a parenthesis or a comma were a parameter's.
      const isParameter = !hasBody && /^\s*[),=]/.test(line.slice(from + index + 1, from + index + 9));
      hasBody ||= braces > 0 && token === ';';
      if (braces < 0 || (braces === 0 && (token === ';' || (token === '}' && !isParameter)))) return undefined;
    }
  }
  return undefined;
}
