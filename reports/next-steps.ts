import { metricInfo } from '../harness/instruments/metrics.js';
import type { Case, Finding, Run } from '../harness/model/result.js';
import { findingsIn, worstFirst } from './digest.js';
import { casesThat } from './outcome.js';
import { timingsOf } from './wording.js';

interface Step {
  when: string;
  command: string;
}

export const quote = (word: string) =>
  /^[\w./=@:+][\w./=@:+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const flags = (flag: string, cases: Case[], nameOf: (each: Case) => string) =>
  [...new Set(cases.map(nameOf))].map((name) => `${flag} ${quote(name)}`).join(' ');

const failingOn = ({ cases }: Run, kinds: Finding['kind'][]) =>
  cases.filter((each) => each.head && each.findings.some(({ fails, kind }) => fails && kinds.includes(kind)));

const isBetweenCommits = ({ base, head, arePages }: NonNullable<Run['sides']>) =>
  !arePages && ![base, head].some((side) => side.startsWith('npm:'));

/** Blame needs a git revision to start from. A baseline names none, but uncommitted work most likely starts at HEAD. */
function blamingStep(run: Run, command: string): Step[] {
  const [worst] = worstFirst(failingOn(run, ['cost', 'count']));
  const start = /^(npm run \S+ --|npx framegate (run|compare)( …)?)/;
  if (!worst || !start.test(command) || (run.sides && !isBetweenCommits(run.sides))) return [];
  if (run.cases.some(({ diagnoses }) => diagnoses?.some(({ blamed }) => blamed))) return [];
  const known = run.sides?.base ?? (run.commit?.dirty ? 'HEAD' : undefined);
  const base = command.includes(' --base ') ? '' : ` --base ${known ? quote(known) : '<rev>'}`;
  const blame = command.replace(start, 'npx framegate blame');
  return [{ when: 'To find the edit', command: `${blame}${base} --filter ${quote(worst.id)}` }];
}

function decidingStep(run: Run, command: string): Step[] {
  const open = casesThat(run, 'undecided');
  if (open.length === 0) return [];
  // A time that cannot fail leaves no case undecided, however long it would take to settle.
  const gating = timingsOf(open).filter(({ metric }) => metricInfo(metric)?.gates);
  const wanted = Math.max(0, ...gating.map(({ timing }) => timing.moreSeconds ?? 0));
  const budget = 60 * Math.ceil(Math.min(1800, Math.max(120, run.seconds / run.cases.length + wanted)) / 60);
  const again = run.sides ? command : 'npx framegate compare --base <rev>';
  const filters =
    open.length > 3 || open.length === run.cases.length ? '' : ` ${flags('--filter', open, ({ id }) => id)}`;
  return [{ when: `To settle the ${open.length} undecided`, command: `${again} --budget ${budget}${filters}` }];
}

/** The commands that make an intended change pass. A broken expectation has none: only its scenario can change that. */
function acceptingSteps(run: Run, command: string): Step[] {
  const failing = (...kinds: Finding['kind'][]) => failingOn(run, kinds);
  const update = (runCommand: string, cases: Case[]) =>
    run.runner
      ? `${runCommand} --update-snapshots`
      : `${runCommand} --update ${flags('--filter', cases, (each) => each.scenario)}`;

  if (run.sides) {
    const [counted, slower] = [failing('cost', 'count'), failing('timing', 'picture')];
    const accept = flags('--accept', slower, (each) => (slower.length > 3 ? each.scenario : each.id));
    // Only between git revisions can the change itself have updated a baseline.
    return [
      isBetweenCommits(run.sides) &&
        counted.length > 0 && {
          when: 'If these counts are intended, commit their baselines',
          command: update('npx framegate run', counted),
        },
      slower.length > 0 && { when: 'If this is intended', command: `${command} ${accept}` },
    ].filter((step) => step !== false);
  }
  // A time that was judged side by side, as a night's is, has no recorded value to update.
  const recordable = failing('timing').filter((each) => !each.timing);
  const failed = [...failing('cost', 'count', 'picture'), ...recordable];
  if (failed.length > 0) return [{ when: 'If this is intended', command: update(command, failed) }];
  if (run.verdict !== 'pass') return [];
  if (run.cases.some((each) => each.verdict === 'new')) {
    return [{ when: 'To record the baselines that later runs are judged by', command: update(command, []).trim() }];
  }
  const improved = run.cases.filter((each) => !each.recorded && findingsIn(each, 'improved').length > 0);
  return improved.length > 0 ? [{ when: 'To keep the gain', command: update(command, improved) }] : [];
}

/** What to run next. `command` is how the user invoked this run. */
export function nextSteps(run: Run, command: string): Step[] {
  return [blamingStep, acceptingSteps, decidingStep].flatMap((steps) => steps(run, command));
}

/** A stored result does not say how it was invoked, so its reports show the plain command. */
export const rerunCommand = ({ runner, sides }: Run) =>
  runner ? 'npx playwright test' : sides ? 'npx framegate compare …' : 'npx framegate run';
