import { messageOf } from '../harness/model/errors.js';
import { FORMAT, type Run } from '../harness/model/result.js';
import { headCommit } from '../harness/revisions/head-commit.js';
import { describeMachine, PLATFORM } from '../harness/system/machine.js';

/** Stands for a run that left no result, so that its cause reaches every report. */
export async function erroredRun(cause: unknown): Promise<Run> {
  return {
    format: FORMAT,
    verdict: 'error',
    startedAt: new Date().toISOString(),
    seconds: 0,
    environment: { gpu: 'swiftshader', browser: 'unknown', platform: PLATFORM, machine: describeMachine() },
    commit: await headCommit('.'),
    error: messageOf(cause),
    cases: [],
  };
}
