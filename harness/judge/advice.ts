import { formatValue } from '../instruments/metric-format.js';
import type { Advice } from '../model/advice.js';
import type { Counts } from '../model/counts.js';
import type { Finding, Measurement } from '../model/result.js';
import { explain } from './causes.js';

const MOST_ADVICE = 8;

/** A saving is an estimate, so it is given to two digits, and never as more than there is. */
function describeSaving(metric: string, saves: number, head: number): string {
  const figure = formatValue(metric, Math.min(Number(saves.toPrecision(2)), head));
  return `It could save about ${figure} of \`${metric}\` (${Math.round((100 * saves) / head)}%).`;
}

function findingOf({ causes, share, remedies, saves, ...advice }: Advice, { measurement, engine }: Counts): Finding {
  const { metric = '' } = advice;
  const head = measurement.metrics[metric];
  const promise = saves && head ? { head, saves: Math.min(saves, head) } : undefined;
  const sentences = [
    advice.message,
    remedies?.[engine ?? 'any'] ?? remedies?.any,
    promise && describeSaving(metric, promise.saves, promise.head),
  ];
  const explained = causes && { methods: [], ...explain(metric, causes) };
  return { ...advice, ...promise, message: sentences.filter(Boolean).join(' '), ...explained };
}

/** The advice that could save most, best first. A count that does not repeat, here or in the base, gives none. */
export function judgeAdvice(counts: Counts, base: Measurement | undefined): Finding[] {
  const unstable = { ...base?.unstable, ...counts.measurement.unstable };
  return counts.advice
    .filter(({ metric = '' }) => !(metric in unstable))
    .sort((a, b) => (b.share ?? 0) - (a.share ?? 0))
    .slice(0, MOST_ADVICE)
    .map((advice) => findingOf(advice, counts));
}
