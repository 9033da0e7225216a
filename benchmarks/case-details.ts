import type { Case } from '../harness/model/result.js';
import { briefly, headingOf } from '../reports/diagnosis.js';
import { findingsIn } from '../reports/digest.js';

/** Why a case is an error or a failure, a line each. */
export function detailsOf(each: Case): string[] {
  const failures = findingsIn(each, 'failure').map((finding) => briefly(finding, each));
  const diagnoses = (each.diagnoses ?? []).map((diagnosis) => `→ ${headingOf(diagnosis)}`);
  return [each.error ?? [], failures, diagnoses].flat().map((line) => `${each.id}: ${line}`);
}
