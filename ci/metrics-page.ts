// Writes docs/metrics.md from the metric table: node dist/ci/metrics-page.js
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { metricInfo, SPECS, TIMES } from '../harness/instruments/metrics.js';
import { formatNumber } from '../harness/model/format.js';
import type { CounterSpec } from '../harness/model/instrument-spec.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';

const row = (...cells: string[]) => `| ${cells.join(' | ')} |`;
const code = (text: string) => `\`${text}\``;

const SLACK = { none: 'no slack', pages: 'slack for pages', all: 'slack' };

function describeGates({ phases }: CounterSpec): string {
  const gates = Object.entries(phases).flatMap(([phase, gate]) => {
    if (gate === 'shown') return [];
    const terms = [gate.only?.text, SLACK[gate.slack], gate.floor && `floor ${formatNumber(gate.floor)}`];
    return `${code(phase)} (${terms.filter(Boolean).join(', ')})`;
  });
  return gates.join('; ');
}

export function metricsPage(): string {
  const counters = SPECS.flatMap(({ id, counters }) =>
    Object.entries(counters).map(([name, counter]) =>
      row(code(name), code(id), counter.unit, counter.meaning, describeGates(counter)),
    ),
  );
  const times = [...Object.keys(TIMES), 'task.<name>'].map((name) => {
    const info = metricInfo(name);
    return row(code(name), info?.meaning ?? '', info?.gates ? 'Yes' : 'No');
  });
  return `<!-- Made by ci/metrics-page.ts from each instrument's spec.ts. Edit those. -->

# Metrics

A metric that was not measured is absent from the result, never 0.

## Counts

A count's name is a phase and a counter, such as \`frame.draws\`. The harness's own calls are never counted.

| Phase | Value |
|---|---|
| \`startup\` | The total up to the end of warm-up |
| \`frame\` | The mean over the measured frames, so a compile in every fifth frame reads 0.2 |
| \`peak\` | The worst measured frame. It is shown, and never gates. |
| \`teardown\` | What is still alive after a scenario's \`dispose\` |

Slack is a rise of 5% that [the gate](gate.md#counts) allows. A change of no more than the floor is ignored.
[How calls are counted](counting.md) lists the methods in each class.
[Memory, layouts and loading](memory-and-loading.md) have a page of their own.

| Counter | Instrument | Unit | Counts | Gates in |
|---|---|---|---|---|
${counters.join('\n')}

## Times

Times are milliseconds, taken with no spy installed. [Timing](timing.md) says how they are taken and compared.

| Metric | Measures | Gates in \`compare\` |
|---|---|---|
${times.join('\n')}
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(join(PACKAGE_ROOT, 'docs', 'metrics.md'), metricsPage());
}
