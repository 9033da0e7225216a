// Writes docs/metrics.md from the metric table: node dist/ci/metrics-page.js
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PACKAGE_ROOT } from '../harness/bundles.js';
import { COUNTER_NAMES, COUNTERS, isGatedCount, metricInfo, TIMES } from '../harness/model/metrics.js';

const row = (...cells: string[]) => `| ${cells.join(' | ')} |`;
const code = (text: string) => `\`${text}\``;

export function metricsPage(): string {
  const counters = COUNTER_NAMES.map((name) => {
    const phases = ['frame', 'startup', 'teardown'].filter((phase) => isGatedCount(`${phase}.${name}`));
    const slack = metricInfo(`frame.${name}`)?.slack ? 'Yes' : 'No';
    return row(code(name), COUNTERS[name].unit, COUNTERS[name].meaning, phases.map(code).join(', '), slack);
  });
  const times = [...Object.keys(TIMES), 'task.<name>'].map((name) => {
    const info = metricInfo(name);
    return row(code(name), info?.meaning ?? '', info?.gates ? 'Yes' : 'No');
  });
  return `<!-- Made by ci/metrics-page.ts from harness/model/metrics.ts. Edit those. -->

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

Slack is the small rise that [the gate](gate.md#counts) allows a page, though never a scenario.
[How calls are counted](counting.md) lists the methods in each class.

| Counter | Unit | Counts | Gates in | Slack per frame |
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
