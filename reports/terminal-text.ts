import stringWidth from 'string-width';
import { plainLine } from './wording.js';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof CODES;

/** Text is kept apart from its style until the end, so that widths are right and users' text is cleaned in one place. */
export type Span = string | { text: string; style: Style | undefined };
export type Line = Span[];

export const styled = (style: Style | undefined, text: string): Span => ({ text, style });

const textOf = (span: Span) => plainLine(typeof span === 'string' ? span : span.text);
export const widthOf = (line: Line) => stringWidth(line.map(textOf).join(''));
export const padding = (line: Line, width: number) => ' '.repeat(Math.max(0, width - widthOf(line)));

/** Breaks at spaces only, so that paths and ids stay whole for clicking and searching. */
export function wrap(text: string, indent: number, width: number, style?: Style): Line[] {
  return text.split(/\r?\n/).flatMap((paragraph) => {
    const lines: string[] = [];
    let used = 0;
    for (const word of paragraph.split(' ')) {
      const size = stringWidth(word);
      const fits = lines.length > 0 && used + 1 + size <= width;
      lines.push(fits ? `${lines.pop()} ${word}` : word);
      used = size + (fits ? used + 1 : indent);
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

/** The rows that lines take on a screen `width` columns wide. */
export const heightOf = (lines: Line[], width: number) =>
  lines.reduce((rows, line) => rows + Math.max(1, Math.ceil(widthOf(line) / width)), 0);

/** Wrapped at `indent`, with the rows after the first two columns further in. */
export function hanging(text: string, indent: number, width: number): Line[] {
  return wrap(text, indent + 2, width).map((line, row) => (row === 0 ? [' '.repeat(indent), ...line.slice(1)] : line));
}
