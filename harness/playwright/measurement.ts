// One case of a test: its readings, its verdict and its baseline.
import { isDeepStrictEqual } from 'node:util';
import { adapterFolder } from '../browser/adapter.js';
import { describeAccepted, NO_BASELINE, withBaselineNotes } from '../commands/run/baseline-notes.js';
import { withCosts } from '../costs/costs.js';
import { EDITIONS } from '../instruments/metrics.js';
import { judgeCase, withFindings, withNotes } from '../judge/case.js';
import { madeWith, type Reference } from '../model/baseline.js';
import type { Counts } from '../model/counts.js';
import type { PlannedCase } from '../model/planned-case.js';
import type { Case, Finding } from '../model/result.js';
import { toBaseline } from '../store/baseline-entry.js';
import { Baselines } from '../store/baselines.js';
import type { FramesAction } from './options.js';
import { PageReader } from './reader.js';
import {
  changingIn,
  concludeAction,
  concludeAtRest,
  describeChanging,
  differs,
  type Reader,
  type Reading,
} from './readings.js';
import type { Recording } from './recording.js';
import type { TestPage } from './test-page.js';

export interface Request {
  planned: PlannedCase;
  /** The test's file, which names the baseline's. */
  file: string;
  /** The case's place among those of its test. */
  place: number;
  action?: FramesAction;
  repeatable?: boolean;
  /** Undefined under `--ignore-snapshots`. */
  recording: Recording | undefined;
}

const NOT_RECORDED = 'It has no baseline yet, so only its expectations gate it. Record one with --update.';
const IGNORED = 'Snapshots are ignored, so no baseline gates it.';

/** One note says why counts did not repeat, in place of a finding for each. */
function withChangeNoted(judged: Case): Case {
  const { head, base, findings } = judged;
  const changing = [...new Set([head, base].flatMap((side) => (side ? changingIn(side) : [])))];
  const tellsOfRange = (finding: Finding) => finding.kind === 'count' && finding.head === undefined && finding.metric;
  const rest = { ...judged, findings: findings.filter((finding) => !tellsOfRange(finding)) };
  return changing.length > 0 ? withNotes(rest, describeChanging(changing)) : rest;
}

function isUpToDate({ verdict, head, findings }: Case, { measurement, editions = {} }: Reference): boolean {
  const isSame = head && !differs(head, measurement) && isDeepStrictEqual(head.frames, measurement.frames);
  const isCurrent = Object.entries(EDITIONS).every(([id, edition]) => edition === (editions[id] ?? 1));
  return verdict === 'pass' && isSame === true && isCurrent && !findings.some(({ kind }) => kind === 'picture');
}

export async function measureCase(lent: TestPage, request: Request): Promise<Case> {
  const { planned, file, place, action, repeatable, recording } = request;
  const { root, instruments, device, environment } = lent.setup;
  const page = new PageReader(lent, planned, place);
  const baselines = new Baselines(root, 'playwright');
  const key = { scenario: file, id: planned.id };
  // The adapter is known only once the page has been read.
  let baseline = recording && (await baselines.findLikely(environment.gpu, key));
  const noteAdapter = async (reading: Reading) => {
    baseline = recording && (await baselines.find(adapterFolder(reading.counts.measurement.adapter), key));
    return reading;
  };
  const judge = (counts: Counts, accepts = false) => {
    const priced = { ...counts, measurement: withCosts(counts.measurement, { device }) };
    return judgeCase(planned, priced, baseline, { device, anchors: new Map(), instruments, accepts: () => accepts });
  };
  const reader: Reader = {
    atRest: (...asked) => page.atRest(...asked).then(noteAdapter),
    play: () => page.play(action as FramesAction, { repeatable }).then(noteAdapter),
    judge,
  };
  const mayRecord = baseline ? recording?.rewrites !== 'never' : recording?.missing === 'record';
  const counts = await (action ? concludeAction : concludeAtRest)(reader, mayRecord);

  const conclude = (update: boolean) => {
    const judged = withChangeNoted(judge(counts, update));
    return baseline ? withBaselineNotes(judged, { baseline, counts, asked: planned, environment, update }) : judged;
  };
  if (!recording) return withNotes(conclude(false), IGNORED);
  const isKept = baseline && recording.rewrites === 'ifChanged' && isUpToDate(judge(counts), baseline);
  const judged = conclude(mayRecord && !isKept);
  if (judged.verdict === 'error' || isKept || (baseline && !mayRecord)) return judged;
  if (!mayRecord)
    return recording.missing === 'pass' ? withNotes(judged, NOT_RECORDED) : withFindings(judged, [NO_BASELINE]);

  const adapter = adapterFolder(counts.measurement.adapter);
  const entry = { ...toBaseline(counts, baseline, instruments), madeWith: madeWith(environment), editions: EDITIONS };
  await baselines.update(baselines.pathOf(adapter, file), new Map([[planned.id, entry]]));
  const note = `Its baseline was recorded in baselines/playwright/${adapter}/. Commit it.`;
  const verdict = judged.verdict === 'new' ? 'pass' : judged.verdict;
  return withNotes({ ...judged, verdict, recorded: true }, ...describeAccepted([judged]), note);
}
