import './theme.css';
import './layout.css';
import './verdict.css';
import './content.css';
import './table.css';
import './charts.css';
import './profile.css';
import type { Trends } from '../../harness/judge/trends.js';
import { plural } from '../../harness/model/format.js';
import type { Run } from '../../harness/model/result.js';
import { worstFirst } from '../digest.js';
import { headline } from '../outcome.js';
import { casePage, tiles } from './case-page.js';
import { caseTable } from './case-table.js';
import { changesSection } from './changes-section.js';
import { dropDetachedCharts } from './charts.js';
import { type Child, fill, h } from './dom.js';
import { frameSection } from './frame-charts.js';
import { navigate, startNavigation } from './navigation.js';
import { section } from './parts.js';
import { pictureSection } from './pictures.js';
import { profileSection } from './profile-section.js';
import { ratioSection } from './ratios.js';
import { caseHref, currentRoute, type Route, searchHref } from './route.js';
import { scalingSection } from './scaling-charts.js';
import { searchCases } from './search.js';
import { topBar } from './top-bar.js';
import { trendSection } from './trend-section.js';
import { verdictHeader } from './verdict-header.js';

const embedded = (id: string) => document.getElementById(id)?.textContent ?? '';

function unpackTrends(): Promise<Trends> {
  const text = atob(embedded('packed-trends'));
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function overview(run: Run, trends: Trends, route: Route): Child {
  const lone = run.cases.length === 1 && run.cases[0];
  return [
    verdictHeader(run),
    run.verdict === 'pass' && lone && tiles(lone),
    changesSection(run),
    run.verdict !== 'pass' && lone && tiles(lone),
    lone && profileSection(run, lone),
    ratioSection(run.cases),
    scalingSection(run),
    trendSection(run, trends, route),
    frameSection(run.cases, route.frames),
    lone && pictureSection(lone),
    run.cases.length > 0 && section('cases', 'All cases', false, caseTable(run.cases)),
  ];
}

function searchPage(run: Run, query: string): Child {
  const found = worstFirst(searchCases(run.cases, query));
  const hint = 'Search for any word on a case’s page, or for is:failed, is:error, is:undecided, is:new or is:passed.';
  return [
    h('nav', { class: 'crumbs', 'aria-label': 'Cases' }, h('a', { href: '#' }, 'Overview')),
    h('h1', { class: 'results', tabindex: '-1' }, `${plural(found.length, 'case')} for “${query}”`),
    found.length > 0 ? caseTable(found) : h('p', 'card empty', hint),
  ];
}

/** What the address points to: a metric's trend, else its row, else a section. */
function targetIn(main: HTMLElement, { id, metric, section }: Route): Element | null {
  const named = (name: string) => main.querySelector(`section[id="${CSS.escape(name)}"]`);
  if (!id || !metric) return named(section ?? (metric ? 'trends' : ''));
  const wanted = `[data-metric="${CSS.escape(metric)}"]`;
  const row = main.querySelector(`td ${wanted}`)?.closest('tr');
  row?.classList.add('wanted');
  return main.querySelector(`.explorer${wanted}`)?.closest('section') ?? row ?? null;
}

async function start(): Promise<void> {
  const run: Run = JSON.parse(embedded('run'));
  const trends = await unpackTrends();
  const main = h('main', {}, overview(run, trends, currentRoute()));
  const status = h('p', { class: 'visually-hidden', role: 'status' });
  const { bar, input } = topBar([...main.querySelectorAll('section')].map(({ id }) => id));

  input.addEventListener('input', () => {
    // One entry in the browser's history for the whole search, however many keys it took.
    navigate(searchHref(input.value), { replaces: currentRoute().search !== '', movesFocus: false });
  });
  input.addEventListener('keydown', ({ key }) => {
    const [first] = key === 'Enter' && input.value ? worstFirst(searchCases(run.cases, input.value)) : [];
    if (first) navigate(caseHref(first.id));
  });
  document.body.append(bar, main);
  bar.append(status);

  let isFirst = true;
  startNavigation(() => {
    const route = currentRoute();
    const each = run.cases.find((it) => it.id === route.id);
    const query = each ? '' : (route.id ?? route.search);
    if (each) fill(main, casePage(run, trends, each, route.metric));
    else if (query) fill(main, searchPage(run, query));
    else if (!isFirst) fill(main, overview(run, trends, route));
    isFirst = false;
    dropDetachedCharts();
    input.value = query;
    status.textContent = query && (main.querySelector('h1')?.textContent ?? '');
    document.title = `${each?.id ?? headline(run)} · framegate`;
    return targetIn(main, route);
  });
}

start();
