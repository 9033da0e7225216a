import { formatValue } from '../../harness/instruments/metric-format.js';
import { FEATURED } from '../../harness/instruments/metrics.js';
import type { Case } from '../../harness/model/result.js';
import { figureOf } from '../scaling.js';
import { describeFinding, timeRatio } from '../wording.js';
import { h } from './dom.js';
import { caseLink, table, VERDICTS, verdictBadge } from './parts.js';

const COLUMNS = [...FEATURED.always, 'time.cpu', 'time.frame'];

/** Every word must occur in the case's id, verdict ("is:failed"), error, findings, source lines or objects. */
export function searchCases(cases: Case[], query: string): Case[] {
  const words = query.toLowerCase().split(/\s+/);
  return cases.filter((each) => {
    const findings = each.findings.map((finding) => `${finding.metric ?? ''} ${describeFinding(finding, each)}`);
    const text = [each.id, `is:${VERDICTS[each.verdict].word}`, each.error, ...findings].join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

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
        verdictBadge(each.verdict),
        ...metrics.map((metric) => cell(each, metric)),
      ]),
    }),
  );
}
