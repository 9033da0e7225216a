import * as z from 'zod';
import { type Case, runSchema } from '../../harness/model/result.js';
import { findingsIn } from '../../reports/digest.js';

export const stepSchema = z.object({
  hash: z.string(),
  subject: z.string(),
  /** Why the commit could not be checked out or installed. */
  error: z.string().optional(),
  run: runSchema.optional(),
  /** A digest of every byte that the pages were sent. Absent where that is not known, as after a failed build. */
  served: z.string().optional(),
  /** Its counts became the baseline. */
  isRecorded: z.boolean(),
  /** With `--clock`: each time of each case, against the parent's. */
  clock: z
    .array(
      z.object({
        id: z.string(),
        metric: z.string(),
        before: z.number(),
        after: z.number(),
        ratio: z.number(),
        isSlower: z.boolean(),
      }),
    )
    .optional(),
});

/** What happened at one commit. */
export type Step = z.infer<typeof stepSchema>;

export function verdictOf({ run }: Step): Case['verdict'] {
  return run?.verdict === 'pass' && run.cases.every(({ base }) => !base) ? 'new' : (run?.verdict ?? 'error');
}

/** A team updates the baseline when there is none, when the gate is red, and when it says that there is a gain to keep. */
export const callsForUpdate = (cases: Case[]) =>
  cases.some((each) => each.verdict !== 'pass' || findingsIn(each, 'improved').length > 0);

export const servesSame = (step: Step, parent: Step | undefined) =>
  step.served !== undefined && step.served === parent?.served;

/** No update mends a page that does not run, or a broken expectation. */
const staysRed = ({ head, findings }: Case) =>
  !head || findings.some(({ kind, fails }) => fails && kind === 'expectation');

/** The gate turned red on a commit that changed nothing that the page loads. */
export const isFalseAlarm = (step: Step, parent: Step | undefined) =>
  servesSame(step, parent) && step.run?.verdict !== 'pass' && !parent?.run?.cases.some(staysRed);
