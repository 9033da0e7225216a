import type { Case, Commit } from '../../harness/model/result.js';
import { commitUrl, shortHash } from '../links.js';
import { type Child, h } from './dom.js';
import { caseHref } from './route.js';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plain';

export const VERDICTS: Record<Case['verdict'], { word: string; tone: Tone }> = {
  error: { word: 'Error', tone: 'warn' },
  fail: { word: 'Failed', tone: 'bad' },
  new: { word: 'New', tone: 'info' },
  pass: { word: 'Passed', tone: 'good' },
};

export const badge = (tone: Tone, text: string) => h('span', `badge ${tone}`, text);
export const verdictBadge = (verdict: Case['verdict']) => badge(VERDICTS[verdict].tone, VERDICTS[verdict].word);

/** A long id breaks after its slashes. */
export const breakable = (id: string): Child[] => id.split(/(?<=\/)/).map((part) => [part, h('wbr')]);
export const caseLink = (id: string, metric?: string) =>
  h('a', { class: 'id', href: caseHref(id, metric) }, breakable(id));

export function outLink(url: string | undefined, ...label: Child[]): HTMLElement {
  return url ? h('a', { href: url, target: '_blank', rel: 'noreferrer' }, label) : h('span', {}, label);
}

export function commitLink(commit: Commit | undefined): Child {
  return commit && [outLink(commitUrl(commit), h('code', {}, shortHash(commit))), commit.dirty && ' with changes'];
}

/** A message, with its `quoted` parts as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h('code', 'quoted', part) : part));
}

export function section(id: string, title: string, lead: Child, ...content: Child[]): HTMLElement {
  return h(
    'section',
    { id, 'aria-labelledby': `${id}-title` },
    h('h2', { id: `${id}-title` }, title),
    lead && h('p', 'lead', lead),
    content,
  );
}

/** Its content is built when it is first opened: a table behind a chart may have a thousand rows. */
export function disclosure(summary: Child, content: () => Child, className?: string): HTMLElement {
  const details = h('details', { class: className }, h('summary', {}, summary));
  details.addEventListener('toggle', () => details.append(h('div', {}, content())), { once: true });
  return details;
}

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
      cells.map((cell, column) => h('td', { class: align(column) }, cell)),
    ),
  );
  // Focusable, so that a keyboard can scroll a table that is wider than a phone.
  return h(
    'div',
    { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': label },
    h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)),
  );
}

export function picker(label: string, options: string[], chosen: string, onPick: (value: string) => void) {
  const select = h(
    'select',
    {},
    options.map((option) => h('option', { value: option }, option)),
  );
  select.value = chosen;
  select.addEventListener('change', () => onPick(select.value));
  return h('label', 'picker', h('span', {}, label), select);
}

export const formatDate = (iso: string) => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
