import { adapterFolder } from '../browser/adapter.js';
import { erroredCase, judgeCase, withFindings } from '../judge/case.js';
import { unstableMetrics } from '../judge/counts.js';
import { findAnchors } from '../judge/expectations.js';
import { CaseCounter, largestFirst } from '../measure/counter.js';
import { madeWith, type Reference } from '../model/baseline.js';
import { messageOf } from '../model/errors.js';
import type { Case, Finding } from '../model/result.js';
import type { Baselines } from '../store/baselines.js';
import type { PlannedCase } from '../targets/cases.js';
import { type Bench, withProgress } from './conduct.js';

/** A case on its way through `run`. */
export interface Entry {
  counter: CaseCounter;
  baseline?: Reference;
  judged: Case;
}

interface Rules {
  update: boolean;
  ci: boolean;
  explain: boolean;
}

const NO_BASELINE: Finding = {
  kind: 'count',
  fails: true,
  message: 'This case has no baseline, so nothing gates it. Run with --update and commit the baselines.',
};

export const anchorsOf = (counters: readonly CaseCounter[]) =>
  findAnchors(
    counters.flatMap(({ planned, counts }) => (counts ? [{ ...planned, measurement: counts.measurement }] : [])),
  );

export const outcomeOf = ({ planned, error }: CaseCounter) =>
  error === undefined ? planned.id : `${planned.id}: error`;

/** Counts the cases and judges them against their expectations and baselines. Nothing fails on one load alone. */
export async function countAndJudge(
  bench: Bench,
  cases: PlannedCase[],
  baselines: Baselines,
  rules: Rules,
): Promise<Entry[]> {
  const counters = cases.map((planned) => new CaseCounter(bench.lab, planned));
  const references = new Map<CaseCounter, Reference | undefined>();
  await withProgress(bench, 'counted', largestFirst(counters), async (counter) => {
    await counter.load(rules.explain ? 'trace' : 'count');
    try {
      const adapter = counter.counts?.measurement.adapter;
      if (adapter !== undefined) references.set(counter, await baselines.find(adapterFolder(adapter), counter.planned));
    } catch (error) {
      Object.assign(counter, { counts: undefined, error: messageOf(error) });
    }
    return outcomeOf(counter);
  });

  const judgeAll = (): Entry[] => {
    const judging = {
      tolerances: bench.project.config.tolerances ?? {},
      anchors: anchorsOf(counters),
      explain: rules.explain,
      accepts: () => rules.update,
    };
    return counters.map((counter) => {
      const { planned, counts, error = '' } = counter;
      const baseline = references.get(counter);
      return {
        counter,
        baseline,
        judged: counts ? judgeCase(planned, counts, baseline, judging) : erroredCase(planned, error),
      };
    });
  };
  const doubtful = judgeAll().filter(
    ({ judged }) => judged.verdict === 'fail' || (rules.update && judged.verdict !== 'error'),
  );
  await withProgress(bench, 'counted again', largestFirst(doubtful.map(({ counter }) => counter)), async (counter) => {
    const baseline = references.get(counter)?.measurement;
    await counter.confirm({ knownUnstable: baseline !== undefined && unstableMetrics(baseline).length > 0 });
    return outcomeOf(counter);
  });

  const now = madeWith(await bench.environment);
  return judgeAll().map((entry) => {
    const { judged, baseline } = entry;
    if (!baseline)
      return rules.ci && !rules.update && judged.head
        ? { ...entry, judged: withFindings(judged, [NO_BASELINE]) }
        : entry;
    const differs = ({ kind }: Finding) => kind === 'count' || kind === 'picture';
    if (baseline.madeWith === now || !judged.findings.some(differs)) return entry;
    const note = `The baseline was made with ${baseline.madeWith}, and this is ${now}, which may explain a difference.`;
    const findings = judged.findings.map((each) =>
      differs(each) ? { ...each, message: `${each.message} ${note}` } : each,
    );
    return { ...entry, judged: { ...judged, findings, notes: [...(judged.notes ?? []), note] } };
  });
}
