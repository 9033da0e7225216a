import { formatValue } from '../../harness/instruments/metric-format.js';
import { FEATURED } from '../../harness/instruments/metrics.js';
import type { Case } from '../../harness/model/result.js';
import { figureOf } from '../scaling.js';
import { timeRatio } from '../wording.js';
import { h } from './dom.js';
import { caseLink, verdictBadge } from './parts.js';
import { table } from './table.js';

const COLUMNS = [...FEATURED.always, 'time.cpu', 'time.frame'];

export function caseTable(cases: Case[]): HTMLElement {
  const metrics = COLUMNS.filter((metric) => cases.some((each) => figureOf(each, metric) !== undefined));
  const withRatios = metrics.filter((metric) => cases.some((each) => timeRatio(each, metric)));
  const cell = (each: Case, metric: string) => {
    const [value, ratio] = [figureOf(each, metric), timeRatio(each, metric)];
    return [
      value === undefined ? '–' : formatValue(metric, value),
      withRatios.includes(metric) && h('span', 'ratio', ratio),
    ];
  };
  return h(
    'div',
    'card',
    table({
      label: 'Cases',
      headings: ['Case', 'Verdict', ...metrics],
      firstFigure: 2,
      rows: cases.map((each) => [
        caseLink(each.id),
        verdictBadge(each),
        ...metrics.map((metric) => cell(each, metric)),
      ]),
    }),
  );
}
