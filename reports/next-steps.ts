import type { Case, Finding, Run } from '../harness/model/result.js';
import { findingsIn } from './digest.js';

export const quote = (word: string) =>
  /^[\w./=@:+][\w./=@:+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const flags = (flag: string, cases: Case[], nameOf: (each: Case) => string) =>
  [...new Set(cases.map(nameOf))].map((name) => `${flag} ${quote(name)}`).join(' ');

/** The commands that make an intended change pass. A broken expectation has none: only its scenario can change that. */
export function nextSteps(run: Run, command: string): { when: string; command: string }[] {
  const failing = (...kinds: Finding['kind'][]) =>
    run.cases.filter((each) => each.head && each.findings.some(({ fails, kind }) => fails && kinds.includes(kind)));
  const update = (runCommand: string, cases: Case[]) =>
    `${runCommand} --update ${flags('--filter', cases, (each) => each.scenario)}`;

  if (run.sides) {
    const [counted, slower] = [failing('count'), failing('timing', 'picture')];
    const accept = flags('--accept', slower, (each) => (slower.length > 3 ? each.scenario : each.id));
    // Only between git revisions can the change itself have updated a baseline.
    const { base, head, arePages } = run.sides;
    const hasOwnBaselines = !arePages && ![base, head].some((side) => side.startsWith('npm:'));
    return [
      hasOwnBaselines &&
        counted.length > 0 && {
          when: 'If these counts are intended, commit their baselines',
          command: update('npx framegate run', counted),
        },
      slower.length > 0 && { when: 'If this is intended', command: `${command} ${accept}` },
    ].filter((step) => step !== false);
  }
  // A time that was judged side by side, as a night's is, has no recorded value to update.
  const recordable = failing('timing').filter((each) => !each.timing);
  const failed = [...failing('count', 'picture'), ...recordable];
  if (failed.length > 0) return [{ when: 'If this is intended', command: update(command, failed) }];
  if (run.verdict !== 'pass') return [];
  if (run.cases.some((each) => each.verdict === 'new')) {
    return [{ when: 'To record the baselines that later runs are judged by', command: `${command} --update` }];
  }
  const improved = run.cases.filter((each) => findingsIn(each, 'improved').length > 0);
  return improved.length > 0 ? [{ when: 'To keep the gain', command: update(command, improved) }] : [];
}

/** A stored result does not say how it was invoked, so its reports show the plain command. */
export const rerunCommand = (run: Run) => (run.sides ? 'npx framegate compare …' : 'npx framegate run');
