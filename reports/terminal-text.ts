import { plainLine } from './wording.js';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof CODES;

/** Text is kept apart from its style until the end, so that widths are right and users' text is cleaned in one place. */
export type Span = string | { text: string; style: Style | undefined };
export type Line = Span[];

export const styled = (style: Style | undefined, text: string): Span => ({ text, style });

const textOf = (span: Span) => plainLine(typeof span === 'string' ? span : span.text);
export const widthOf = (line: Line) => [...line.map(textOf).join('')].length;
export const padding = (line: Line, width: number) => ' '.repeat(Math.max(0, width - widthOf(line)));

/** Breaks at spaces only, so that paths and ids stay whole for clicking and searching. */
export function wrap(text: string, indent: number, width: number, style?: Style): Line[] {
  return text.split(/\r?\n/).flatMap((paragraph) => {
    const lines: string[] = [];
    for (const word of paragraph.split(' ')) {
      const last = lines.at(-1);
      if (last === undefined || indent + last.length + 1 + word.length > width) lines.push(word);
      else lines[lines.length - 1] = `${last} ${word}`;
    }
    return lines.map((line) => [' '.repeat(indent), styled(style, line)]);
  });
}

export function render(lines: Line[], color: boolean): string {
  const paint = (span: Span) =>
    color && typeof span !== 'string' && span.style && span.text
      ? `\x1b[${CODES[span.style]}m${textOf(span)}\x1b[0m`
      : textOf(span);
  const text = lines.map((line) => `${line.map(paint).join('').trimEnd()}\n`).join('');
  // A CI runner would take these for commands.
  return text.replace(/^([^\S\n]*):(?=:)/gm, '$1: ').replaceAll('##[', '## [');
}
