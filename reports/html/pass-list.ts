import { sum } from 'd3-array';
import { formatNumber } from '../../harness/model/format.js';
import type { Pass, Run } from '../../harness/model/result.js';
import { h } from './dom.js';
import { breakable, disclosure, lineLink } from './parts.js';
import { shareCell, table } from './table.js';

const MOST_OPEN = 20;

const figure = (value: number | undefined) => (value === undefined ? '–' : formatNumber(Math.round(value)));

/** The frame as its passes, in the order in which they ran. */
export function passList(run: Run, passes: Pass[]): HTMLElement {
  const total = sum(passes, ({ cost }) => cost);
  const rows = passes.map(({ name, site, width, height, draws, fragments, cost }, index) => [
    h(
      'div',
      'row-name',
      h('span', 'muted', `${index + 1}. `),
      breakable(name),
      site && h('small', {}, lineLink(run, site)),
    ),
    width === undefined ? '–' : `${width} × ${height}`,
    figure(draws),
    figure(fragments),
    figure(cost),
    cost !== undefined && total > 0 ? shareCell(cost / total) : '–',
  ]);
  const headings = ['Pass', 'Target', 'Draws', 'Fragments', 'Cost', 'Share'];
  const tableOf = (part: typeof rows) => table({ label: 'Passes in order', headings, rows: part, firstFigure: 1 });
  const rest = rows.slice(MOST_OPEN);
  return h(
    'div',
    'card passes',
    h('header', {}, h('h3', {}, 'The frame, pass by pass'), h('span', 'muted', 'Cost is in shader operations')),
    tableOf(rows.slice(0, MOST_OPEN)),
    rest.length > 0 && disclosure(`${rest.length} more`, () => tableOf(rest), 'behind'),
  );
}
