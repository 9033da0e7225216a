import { formatValue } from '../../harness/instruments/metric-format.js';
import { formatNumber } from '../../harness/model/format.js';
import type { Case, Run } from '../../harness/model/result.js';
import { isTime } from '../digest.js';
import { figureOf, growthOf, rowsWith, type Scaling, scalings } from '../scaling.js';
import { isTap } from './chart-pointer.js';
import { color, figure, legend, plot, seriesColor, valueAxis } from './charts.js';
import { type Child, h } from './dom.js';
import { navigate } from './navigation.js';
import { meaningOf, section } from './parts.js';
import { caseHref } from './route.js';

const POINT_STYLES = ['circle', 'rectRot', 'triangle', 'rect'] as const;

function scalingChart(scaling: Scaling, { name, values }: NonNullable<Scaling['axis']>, metric: string): HTMLElement {
  const rows = rowsWith(scaling, metric).map((row) => ({
    ...row,
    index: scaling.rows.indexOf(row),
    figures: row.cases.map((each) => figureOf(each, metric)),
  }));
  const [least = 0, most = 0] = [values[0], values.at(-1)];
  // On a linear axis, sizes that span decades would all sit at the origin.
  const isLogarithmic = least > 0 && most / least > 200;
  const isPositive = rows.every(({ figures }) => figures.every((value) => value === undefined || value > 0));
  const fails = (each: Case | undefined) => each?.findings.some((it) => it.fails && it.metric === metric);
  const label = `${scaling.scenario}: ${metric} against ${name}`;

  const chart = plot(label, 190, () => ({
    type: 'line',
    data: {
      datasets: rows.map(({ label, index, figures, cases }) => ({
        label,
        data: values.map((x, column) => ({ x, y: figures[column] ?? null })),
        borderColor: color(seriesColor(index)),
        borderWidth: 2,
        // Equal lines would hide each other, so the upper ones have gaps.
        borderDash: rows.some((other) => other.index > index && `${other.figures}` === `${figures}`) ? [9, 9] : [],
        backgroundColor: color(seriesColor(index)),
        pointStyle: POINT_STYLES[index % POINT_STYLES.length],
        pointRadius: cases.map((each) => (fails(each) ? 5 : 3)),
        pointBorderColor: cases.map((each) => color(fails(each) ? 'bad' : seriesColor(index))),
        clip: false,
      })),
    },
    options: {
      layout: { padding: { top: 8, right: 8 } },
      interaction: { mode: 'index', intersect: false },
      onClick(event, _, chart) {
        const [hit] = event.native ? chart.getElementsAtEventForMode(event.native, 'nearest', {}, false) : [];
        const each = hit && rows[hit.datasetIndex]?.cases[hit.index];
        if (each && !isTap()) navigate(caseHref(each.id, metric));
      },
      scales: {
        x: {
          type: isLogarithmic ? 'logarithmic' : 'linear',
          min: isLogarithmic ? least : Math.min(0, least),
          max: most,
          grid: { drawOnChartArea: false },
          afterBuildTicks(axis) {
            axis.ticks = [];
            for (const value of values.toReversed()) {
              const next = axis.ticks[0]?.value ?? Number.POSITIVE_INFINITY;
              if (isLogarithmic || next - value > (most - least) / 15) axis.ticks.unshift({ value });
            }
          },
          ticks: { autoSkip: false, maxRotation: 0, callback: (value) => formatNumber(Number(value)) },
        },
        y:
          isLogarithmic && isPositive
            ? { ...valueAxis(metric), type: 'logarithmic' }
            : { ...valueAxis(metric), beginAtZero: true },
      },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([item]) => scaling.columns[item?.dataIndex ?? 0],
            label: ({ dataset, parsed }) => `${dataset.label}  ${formatValue(metric, parsed.y ?? 0)}`,
          },
        },
      },
    },
  }));
  const keys = rows.map(({ label, index, figures }) => {
    const growth = isTime(metric) ? undefined : growthOf(values, figures);
    return { color: seriesColor(index), label: [label || scaling.scenario, growth && h('em', {}, growth)] };
  });
  const caption = [
    h('code', { title: meaningOf(metric) }, metric),
    h('span', 'muted', ` against ${name}${isLogarithmic ? ', log scale' : ''}`),
  ];
  return figure(caption, [chart, legend(keys)], () => ({
    label,
    headings: [name, ...rows.map((row) => row.label || metric)],
    firstFigure: 1,
    rows: values.map((x, column) => [
      formatNumber(x),
      ...rows.map(({ cases, figures }) => {
        const [each, value] = [cases[column], figures[column]];
        const text = value === undefined ? (each?.verdict === 'error' ? 'error' : '–') : formatValue(metric, value);
        return each ? h('a', { href: caseHref(each.id, metric) }, text) : text;
      }),
    ]),
  }));
}

export function scalingSection(run: Run): Child {
  const groups = scalings(run.cases).flatMap((scaling) => {
    const { axis, scenario, metrics } = scaling;
    if (!axis) return [];
    const zeros = metrics.filter(
      (metric) => !scaling.rows.some(({ cases }) => cases.some((each) => figureOf(each, metric))),
    );
    const charts = metrics
      .filter((metric) => !zeros.includes(metric))
      .map((metric) => scalingChart(scaling, axis, metric));
    const note = zeros.length > 0 && h('p', 'lead', `Zero throughout: ${zeros.join(', ')}`);
    return [h('h3', {}, scenario), note, h('div', 'charts', charts)];
  });
  const lead = 'Each system beside its control. A flat line costs the same however large the scene grows.';
  return groups.length > 0 && section('scaling', 'Cost against size', lead, groups);
}
