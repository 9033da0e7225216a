import type { Lines } from './lines.js';

/** A script within a served file: the whole of it, or one inline script of a document. */
export interface Script {
  /** Where its code starts, counting from 1. */
  line: number;
  column: number;
  mapLink: string | undefined;
}

/** People do not write longer lines of code. */
const LONGEST_LINE = 400;
const EXCERPT = 48;

/** The link counts only among the comments that end a script: code may hold the same words in a string. */
function mapLinkOf(code: string): string | undefined {
  const start = code.lastIndexOf('sourceMappingURL=');
  const lead = /\/([/*])[#@]\s*$/.exec(code.slice(Math.max(0, start - 20), Math.max(0, start)));
  if (!lead) return undefined;
  const form = lead[1] === '/' ? /^[^=]*=([^\s"`]+)[ \t]*(?=[\r\n]|$)/ : /^[^=]*=([^\s"`*]+)\s*\*\//;
  const [comment, link] = form.exec(code.slice(start)) ?? [];
  const after = code.slice(start + (comment?.length ?? 0));
  return after.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '').trim() === '' ? link : undefined;
}

export const isDocument = (text: string) => /^\s*</.test(text);

export function scriptsIn(lines: Lines): Script[] {
  const { text } = lines;
  if (!isDocument(text)) return [{ line: 1, column: 1, mapLink: mapLinkOf(text) }];
  return [...text.matchAll(/(<script\b[^>]*>)(.*?)<\/script\b/gis)].map(({ index, 1: tag = '', 2: code = '' }) => {
    const { line, column } = lines.positionOf(index + tag.length);
    return { line: line + 1, column: column + 1, mapLink: mapLinkOf(code) };
  });
}

/** Minified, or named the way bundlers name their output. */
export function looksBuilt(url: string, lines: Lines): boolean {
  const isMinified = (line: string) => line.length > LONGEST_LINE && /[;)}]\w+[.(=].*[;)}]\w+[.(=]/.test(line);
  return (
    /\/(assets|chunks|static\/js)\/[^/]+[.-][\w-]{8,}\.m?js\b|\bbundle\.m?js\b/.test(url) || lines.some(isMinified)
  );
}

/**
 * What identifies the code at a position: its line or, in minified code, a short excerpt without the
 * variable names, which change from build to build.
 */
export function textAt(lines: Lines, line: number, column: number): string {
  const text = lines.get(line - 1);
  if (text.length <= LONGEST_LINE) return text.trim();
  return text
    .slice(column - 1, column - 1 + 4 * EXCERPT)
    .replace(/(?<![\w$.])[a-z_$][\w$]{0,2}(?![\w$])/gi, '_')
    .slice(0, EXCERPT)
    .replace(/(?<=[);]).*/, '');
}

/** The name of the function or class that begins on a line or, if it has none, of its file. */
export function definedName({ text, file }: { text: string; file: string }): string {
  const name = /\b(?:function|class|const|let|var)\s+([A-Z][\w$]*)/.exec(text)?.[1];
  return name ?? file.replace(/(\/index)?\.\w+$/, '').replace(/.*\//, '');
}
