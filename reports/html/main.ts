import './theme.css';
import './layout.css';
import './verdict.css';
import './content.css';
import './charts.css';
import type { Trends } from '../../harness/judge/trends.js';
import { plural } from '../../harness/model/format.js';
import type { Run } from '../../harness/model/result.js';
import { worstFirst } from '../digest.js';
import { headline } from '../outcome.js';
import { casePage, tiles } from './case-page.js';
import { caseTable, searchCases } from './case-table.js';
import { changesSection } from './changes-section.js';
import { dropDetachedCharts } from './charts.js';
import { type Child, fill, h } from './dom.js';
import { frameSection } from './frame-charts.js';
import { section } from './parts.js';
import { pictureSection } from './pictures.js';
import { ratioSection } from './ratios.js';
import { caseHref, currentRoute, searchHref } from './route.js';
import { scalingSection } from './scaling-charts.js';
import { topBar } from './top-bar.js';
import { trendSection } from './trend-section.js';
import { verdictHeader } from './verdict-header.js';

const embedded = (id: string) => document.getElementById(id)?.textContent ?? '';

function unpackTrends(): Promise<Trends> {
  const text = atob(embedded('trends'));
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function overview(run: Run, trends: Trends): Child {
  const lone = run.cases.length === 1 && run.cases[0];
  return [
    verdictHeader(run),
    lone && tiles(lone),
    changesSection(run),
    ratioSection(run.cases),
    scalingSection(run),
    trendSection(run, trends),
    frameSection(run.cases),
    lone && pictureSection(lone),
    run.cases.length > 0 && section('cases', 'All cases', false, caseTable(run.cases)),
  ];
}

function searchPage(run: Run, query: string): Child {
  const found = worstFirst(searchCases(run.cases, query));
  const hint = 'Search by case, metric, source file, object or error, or for is:failed, is:error, is:new or is:passed.';
  return [
    h('nav', { class: 'crumbs', 'aria-label': 'Cases' }, h('a', { href: '#' }, 'Overview')),
    h('h1', { class: 'results', tabindex: '-1' }, `${plural(found.length, 'case')} for “${query}”`),
    found.length > 0 ? caseTable(found) : h('p', 'card empty', hint),
  ];
}

async function start(): Promise<void> {
  const run: Run = JSON.parse(embedded('run'));
  const trends = await unpackTrends();
  const main = h('main', {}, overview(run, trends));
  const status = h('p', { class: 'visually-hidden', role: 'status' });
  const { bar, input } = topBar([...main.querySelectorAll('section')].map(({ id }) => id));

  const render = () => {
    const { id, metric, search } = currentRoute();
    const each = run.cases.find((it) => it.id === id);
    const query = each ? '' : (id ?? search);
    if (each) fill(main, casePage(run, trends, each, metric));
    else if (query) fill(main, searchPage(run, query));
    else if (!main.querySelector('.verdict')) fill(main, overview(run, trends));
    dropDetachedCharts();
    input.value = query;
    status.textContent = query && (main.querySelector('h1')?.textContent ?? '');
    document.title = `${each?.id ?? headline(run)} · framegate`;
    const target = main.querySelector(`section[id="${CSS.escape(metric ? 'trend' : location.hash.slice(1))}"]`);
    if (target) target.scrollIntoView();
    else scrollTo(0, 0);
    return target;
  };

  addEventListener('hashchange', () => render() ?? main.querySelector('h1')?.focus());
  input.addEventListener('input', () => {
    // One entry in the browser's history for the whole search, however many keys it took.
    history[currentRoute().search ? 'replaceState' : 'pushState'](null, '', searchHref(input.value));
    render();
  });
  input.addEventListener('keydown', ({ key }) => {
    const [first] = key === 'Enter' && input.value ? worstFirst(searchCases(run.cases, input.value)) : [];
    if (first) location.hash = caseHref(first.id);
  });
  document.body.append(bar, main);
  bar.append(status);
  render();
}

start();
