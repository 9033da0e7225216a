import type { Case, Diagnosis } from '../model/result.js';
import { reviseDiagnoses } from './diagnoses.js';

/** Puts the lines that blame found in place of what call stacks suggested for the same metrics. */
export function withBlamed(judged: Case, guilty: Diagnosis[]): Case {
  if (guilty.length === 0) return judged;
  const told = new Set(guilty.flatMap(({ metrics }) => metrics));
  const others = (judged.diagnoses ?? []).filter(({ metrics }) => !metrics.some((metric) => told.has(metric)));
  const earlier = [...guilty, ...others];
  // With --metric a rise need not fail, and its line is named all the same.
  const revised = reviseDiagnoses(earlier, judged.findings);
  const passing = guilty.filter(({ message }) => !revised.some((each) => each.message === message));
  return { ...judged, diagnoses: [...passing, ...revised] };
}
