import { plural } from '../../harness/model/format.js';
import { detailsOf } from '../case-details.js';
import { describeClock, isCostly } from './clock.js';
import type { Label } from './labels.js';
import { isFalseAlarm, type Step, servesSame, verdictOf } from './step.js';

export function describeStep(step: Step, parent: Step | undefined, label: Label | undefined): string {
  const { run } = step;
  const remarks = [
    servesSame(step, parent) && 'loads the same bytes',
    isFalseAlarm(step, parent) && 'FALSE ALARM',
    isCostly(step) && 'costly by the clock',
    step.isRecorded && 'baseline recorded',
  ].filter(Boolean);
  const details = [step.error ?? run?.error ?? [], run?.cases.flatMap(detailsOf) ?? [], describeClock(step)].flat();
  if (label && verdictOf(step) === 'fail')
    details.push(`Model-labelled as ${label.isWorthKnowing ? '' : 'not '}worth knowing: ${label.reason}`);
  const heading = `${verdictOf(step).padEnd(5)} ${step.hash.slice(0, 7)} ${step.subject}`;
  return [
    remarks.length > 0 ? `${heading} (${remarks.join(', ')})` : heading,
    ...details.map((text) => text.replace(/^/gm, '        ')),
  ].join('\n');
}

export function describeTotals(steps: Step[], labels: ReadonlyMap<string, Label>): string {
  const count = (test: (step: Step, parent: Step | undefined) => boolean) =>
    steps.filter((step, index) => index > 0 && test(step, steps[index - 1])).length;
  const having = (verdict: string) => count((step) => verdictOf(step) === verdict);
  const labelled = steps.flatMap((step) => (verdictOf(step) === 'fail' && labels.get(step.hash)) || []);
  const worthKnowing = labelled.filter(({ isWorthKnowing }) => isWorthKnowing);
  const timed = count(({ clock }) => Boolean(clock?.length));
  const missed = count((step) => isCostly(step) && verdictOf(step) === 'pass');
  return [
    `${plural(count(Boolean), 'commit')}: ${having('pass')} passed, ${having('fail')} failed, ${having('error')} could not be measured.`,
    `${count(servesSame)} changed nothing that the page loads, with ${plural(count(isFalseAlarm), 'false alarm')}.`,
    ...(timed > 0
      ? [
          `The clock finds ${count(isCostly)} of ${plural(timed, 'timed commit')} costly, and ${missed} of those passed.`,
        ]
      : []),
    ...(labelled.length > 0
      ? [`Worth knowing: ${worthKnowing.length} of ${plural(labelled.length, 'model-labelled failure')}.`]
      : []),
  ].join('\n');
}
