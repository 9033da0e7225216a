import { metricInfo } from '../../harness/instruments/metrics.js';
import { type Location, place } from '../../harness/judge/leads.js';
import type { Case, Commit, Run } from '../../harness/model/result.js';
import { commitUrl, shortHash, sourceUrl } from '../links.js';
import { type Outcome, outcomeOf } from '../outcome.js';
import { type Child, h } from './dom.js';
import { caseHref } from './route.js';
import { fitTables } from './table.js';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'plain';

export const VERDICTS: Record<Outcome, { word: string; tone: Tone }> = {
  error: { word: 'Error', tone: 'warn' },
  fail: { word: 'Failed', tone: 'bad' },
  undecided: { word: 'Undecided', tone: 'warn' },
  new: { word: 'New', tone: 'info' },
  pass: { word: 'Passed', tone: 'good' },
};

export const badge = (tone: Tone, text: string) => h('span', `badge ${tone}`, text);
export const lookOf = (each: Case) => VERDICTS[outcomeOf(each)];
export const verdictBadge = (each: Case) => badge(lookOf(each).tone, lookOf(each).word);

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

export const lineLink = (run: Run, location: Location) =>
  outLink(sourceUrl(run.commit, location), h('code', {}, breakable(place(location))));

/** What a metric means, for a tooltip, which can show no code. */
export const meaningOf = (metric: string) => metricInfo(metric)?.meaning.replaceAll('`', '');

/** A message, with its `quoted` parts as code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? h('code', 'quoted', part) : part));
}

export function section(id: string, title: string, lead: Child, ...content: Child[]): HTMLElement {
  return h(
    'section',
    { id, 'aria-labelledby': `${id}-title` },
    h('h2', { id: `${id}-title`, tabindex: '-1' }, title),
    lead && h('p', 'lead', lead),
    content,
  );
}

/** Its content is built when it is first opened: a table behind a chart may have a thousand rows. */
export function disclosure(summary: Child, content: () => Child, className?: string): HTMLElement {
  const details = h('details', { class: className }, h('summary', {}, summary));
  details.addEventListener('toggle', () => details.append(h('div', {}, content())), { once: true });
  details.addEventListener('toggle', fitTables);
  return details;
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
