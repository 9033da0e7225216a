import { formatPart } from '../profile.js';
import { type Child, h } from './dom.js';

export interface Table {
  label: string;
  headings: string[];
  rows: Child[][];
  /** The columns that hold figures, from this one on. */
  firstFigure?: number;
}

export function table({ label, headings, rows, firstFigure = headings.length }: Table): HTMLElement {
  const align = (column: number) => (column >= firstFigure ? 'figure' : undefined);
  const head = headings.map((heading, column) => h('th', { scope: 'col', class: align(column) }, heading));
  const body = rows.map((cells) =>
    h(
      'tr',
      {},
      cells.map((cell, column) => h('td', { class: align(column), 'data-label': headings[column] }, cell)),
    ),
  );
  // Focusable, so that a keyboard can scroll a long table.
  return h(
    'div',
    { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': label },
    h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)),
  );
}

/** A table too wide for its card would cut a figure short, so its rows become labelled blocks. */
export function fitTables(): void {
  const frames = [...document.querySelectorAll('.scroll')];
  for (const { classList } of frames) classList.remove('stacked');
  for (const { classList } of frames.filter((it) => it.scrollWidth > it.clientWidth)) classList.add('stacked');
}

/** A part of a whole, from 0 to 1, as a bar and a percentage. */
export const shareCell = (part: number) =>
  h('span', { class: 'share', style: `--share: ${100 * part}%` }, formatPart(part));
