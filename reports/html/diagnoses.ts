import { diagnosesOf } from '../../harness/judge/diagnoses.js';
import type { Case, Diagnosis, Finding, Run } from '../../harness/model/result.js';
import { evidenceOf, findingsOf, sentenceOf } from '../diagnosis.js';
import { movementOf, ratioOf, relativeChange } from '../wording.js';
import { h } from './dom.js';
import { findingView } from './findings.js';
import { disclosure, lineLink, meaningOf, prose } from './parts.js';
import { pictures } from './pictures.js';

function evidenceItem(each: Case, finding: Finding): HTMLElement {
  const { metric = '', base, head, message } = finding;
  const movement = movementOf(finding);
  if (!movement) return h('li', {}, prose(message));
  const ratio = ratioOf(finding, each) ?? relativeChange(base, head);
  return h(
    'li',
    { title: meaningOf(metric) },
    h('code', {}, metric),
    ' ',
    h('b', {}, movement),
    ' ',
    h('span', 'bad', ratio),
  );
}

function diagnosisView(run: Run, each: Case, diagnosis: Diagnosis): HTMLElement {
  const { site } = diagnosis;
  const evidence = evidenceOf(diagnosis, each).map((finding) => evidenceItem(each, finding));
  const findings = findingsOf(diagnosis, each);
  const traced = findings.filter(({ sites, objects, methods }) => sites ?? objects ?? methods);
  const details = () => traced.map((finding) => findingView(run, each, finding, { brief: false }));
  return h(
    'div',
    'diagnosis',
    h(
      'div',
      'finding',
      h('p', 'sentence', site && [lineLink(run, site), ' '], prose(sentenceOf(diagnosis))),
      evidence.length > 0 && h('ul', 'evidence', evidence),
      findings.some(({ kind }) => kind === 'picture') && pictures(each),
    ),
    traced.length > 0 && disclosure('Every line, object and method', details, 'behind flush'),
  );
}

/** Each cause of a failure: the user's line, a sentence and the metrics, with the engine's lines folded away. */
export const diagnosisViews = (run: Run, each: Case) =>
  diagnosesOf(each).map((diagnosis) => diagnosisView(run, each, diagnosis));
