import { metricInfo } from '../../harness/instruments/metrics.js';
import type { Case, Run } from '../../harness/model/result.js';
import { callsOf } from '../call-tree.js';
import { type ProfileTable, profileTables } from '../profile.js';
import { type Child, h } from './dom.js';
import { flameGraph } from './flame-graph.js';
import { breakable, disclosure, lineLink, section } from './parts.js';
import { passList } from './pass-list.js';
import { shareCell, table } from './table.js';
import { treemapOf } from './treemap.js';

const MOST_OPEN = 8;

function rankedCard(run: Run, ranked: ProfileTable): HTMLElement {
  const { title, metric, rows } = ranked;
  const tableOf = (part: ProfileTable['rows']) =>
    table({
      label: title,
      headings: ['Name', 'Amount', 'Share'],
      firstFigure: 1,
      rows: part.map(({ name, site, figure, part }) => [
        h('div', 'row-name', breakable(name), site && h('small', {}, lineLink(run, site))),
        figure,
        shareCell(part),
      ]),
    });
  const rest = rows.slice(MOST_OPEN);
  const isSizes = metricInfo(metric)?.unit === 'bytes';
  return h(
    'div',
    `card${isSizes ? ' whole' : ''}`,
    h('header', {}, h('h3', {}, title), h('code', 'muted', isSizes ? '' : metric)),
    isSizes && rows.length > 1 && treemapOf(ranked),
    tableOf(rows.slice(0, MOST_OPEN)),
    rest.length > 0 && disclosure(`${rest.length} more`, () => tableOf(rest), 'behind'),
  );
}

export function profileSection(run: Run, each: Case): Child {
  const { callTree, passes = [] } = each.head ?? {};
  const calls = callTree && callsOf(callTree, each.base?.callTree);
  const cards = profileTables(each).map((ranked) => rankedCard(run, ranked));
  const parts = [
    cards.length > 0 && h('div', 'ranked', cards),
    calls && flameGraph(run, calls, callTree.metric),
    passes.length > 0 && passList(run, passes),
  ];
  return parts.some(Boolean) && section('profile', 'Profile', 'Where the cost goes, largest first.', parts);
}
