import { evidenceFor } from '../harness/judge/diagnoses.js';
import { place } from '../harness/judge/leads.js';
import type { Case, Diagnosis, Finding } from '../harness/model/result.js';
import { describeFinding, movementOf, plainLine, ratioOf, relativeChange } from './wording.js';

const LONG_FIGURE = 10_000;

/** A diagnosis's message, less the line that it starts with: reports set that apart, as a link or in colour. */
export function sentenceOf({ message, site }: Diagnosis): string {
  const start = site ? place(site) : '';
  const rest = message.slice(start.length);
  return site && message.startsWith(start) && /^:?\s/.test(rest) ? rest.replace(/^:?\s+/, '') : message;
}

/** The findings behind a diagnosis, in the order of its metrics. A broken expectation comes first: no flag mends it. */
export function findingsOf(diagnosis: Diagnosis, each: Case): Finding[] {
  const turn = ({ kind, metric = '' }: Finding) => (kind === 'expectation' ? -1 : diagnosis.metrics.indexOf(metric));
  return evidenceFor(diagnosis, each.findings).sort((a, b) => turn(a) - turn(b));
}

/** The same, without those that the message tells in full. */
export function evidenceOf(diagnosis: Diagnosis, each: Case): Finding[] {
  const isTold = (it: Finding) =>
    !movementOf(it) &&
    (diagnosis.message.includes(it.message.replace(/\.$/, '')) || it.message.startsWith(diagnosis.message));
  return findingsOf(diagnosis, each).filter((finding) => !isTold(finding));
}

/** The ratio that goes after a finding's figures: a time's, or that of two long figures, which are hard to compare. */
export function shownRatio(finding: Finding, each: Case): string | undefined {
  const { base = 0, head } = finding;
  return ratioOf(finding, each) ?? (base >= LONG_FIGURE ? relativeChange(base, head) : undefined);
}

/** "frame.draws 120 → 150" */
export function briefly(finding: Finding, each: Case): string {
  const [movement, ratio] = [movementOf(finding), shownRatio(finding, each)];
  return movement ? `${finding.metric} ${movement}${ratio ? `, ${ratio}` : ''}` : finding.message.replace(/\.$/, '');
}

/** The sentence with its line in front. */
export function headingOf(diagnosis: Diagnosis): string {
  const { site, message } = diagnosis;
  return plainLine(site && sentenceOf(diagnosis) === message ? `${place(site)}: ${message}` : message);
}

/** A diagnosis and its metrics as plain text or, `inFull`, with every line and object behind them. */
export function describeDiagnosis(diagnosis: Diagnosis, each: Case, inFull: boolean): string {
  const evidence = inFull
    ? findingsOf(diagnosis, each).map((finding) => describeFinding(finding, each))
    : evidenceOf(diagnosis, each).map((finding) => plainLine(briefly(finding, each)));
  return [headingOf(diagnosis), ...evidence].join('\n');
}
