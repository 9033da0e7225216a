import { entity } from './markup.js';
import { clip, plainLine } from './wording.js';

/** Entities are text everywhere in Markdown, table cells included. An underscore inside a word is never emphasis. */
const literal = (text: string) => text.replace(/[&<>\\`*[\]|~$@]|(?<![a-z\d])_|_(?![a-z\d])/gi, entity);

/** A name. GitHub makes no mention, reference or emoji out of what is inside `<code>`. */
export const code = (text: string, most = 300) =>
  `<code>${literal(clip(plainLine(text), most)).replace(/:(?=\/)|(?<=www)\./g, entity)}</code>`;

/** A message, with its `quoted` parts as code. So are words that would notify someone, or link to an issue or a site. */
export function prose(text: string): string {
  return clip(plainLine(text), 1000)
    .split(/(`[^`]+`|\S*(?:@|#\d|GH-\d|:\/\/|www\.|:\w+:)\S*)/)
    .map((part, index) => (index % 2 === 1 ? code(part.replace(/^`(.+)`$/, '$1')) : literal(part)))
    .join('')
    .trim()
    .replace(/^[-+#=]|(?<=^\d+)[.)](?=\s)/, entity);
}

export const link = (label: string, url: string | undefined) => (url ? `[${label}](${url})` : label);

export const tableRow = (cells: string[]) => `| ${cells.join(' | ')} |`;

/** Columns from `firstFigure` on are right-aligned. */
export function tableHead(headings: string[], firstFigure = headings.length): string {
  return `${tableRow(headings)}\n${tableRow(headings.map((_, index) => (index < firstFigure ? '---' : '--:')))}`;
}

const BARS = '▁▂▃▄▅▆▇█';

/** The scale spans at least half of the largest value, so that noise does not look like a cliff. */
export function sparkline(values: number[]): string {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const span = Math.max(high - low, Math.abs(high) / 2) || 1;
  return values.map((value) => BARS[Math.round(((value - low) / span) * (BARS.length - 1))]).join('');
}
