import { Command } from 'commander';
import { plainLine } from '../../reports/wording.js';
import { type BisectOptions, bisect, type Found } from '../commands/bisect/bisect.js';
import { EXIT_STATUS } from '../model/verdict.js';
import type { Revision } from '../revisions/revision.js';
import { compareLine, withTimingFlags } from './compare.js';
import { unlisted, withSharedFlags } from './flags.js';
import { type PrintFlags, printProgress, printRun } from './output.js';

const EXAMPLES = `
Exit status: 0 found, with the commit hash or version on the last line; 2 could not measure or narrow it to one.
It runs each revision's code, install and build.

Examples:
  framegate bisect index.html --base v1.4.0 --head main --metric frame.draws
  framegate bisect page.js --base npm:three@0.125.0 --head npm:three@0.140.0 --metric time.cpu`;

const WORDS = { good: 'good', bad: 'bad', skip: 'skipped' };

function nameOf(revision: Revision): string {
  if (revision.kind === 'commit') return revision.hash;
  return revision.kind === 'npm' ? revision.version : revision.label;
}

function conclusion({ steps, suspects, commit, change, whole, doubt }: Found, metric: string): string[] {
  const tried = steps.map(({ revision, standing, detail }) => {
    const brief = detail.split('\n').slice(0, 2).join(' ').replace(/\s+/g, ' ').slice(0, 200);
    return `  ${WORDS[standing].padEnd(8)}${revision.label}  ${brief}`;
  });
  const names = suspects.map(nameOf).join(', ');
  const kind = commit ? 'commit' : 'version';
  const verdict = () => {
    if (doubt) return `Not found: the search ended at ${names}, but that step does not hold up by itself. ${doubt}`;
    if (suspects.length === 1) return `First bad ${kind}: ${names}`;
    return `Not narrowed to one ${kind}, since all but the last of these were skipped: ${names}`;
  };
  return [
    '',
    ...(tried.length > 0 ? ['Tried:', ...tried, ''] : []),
    `${metric}: ${change} at this step${change === whole ? '' : `; ${whole} between the two ends`}`,
    ...(commit?.subject ? [`Subject: ${commit.subject}`] : []),
    verdict(),
  ];
}

export function bisectCommand(): Command {
  const command = new Command('bisect')
    .description('find the commit or published version at which a metric grew')
    .argument(
      '[target]',
      "a page or a scenario (default: the config's); of several cases, the one whose metric grew most is followed",
    )
    .requiredOption('--base <revision>', 'the good end: a git ref, or npm:PACKAGE@VERSION')
    .option('--head <revision>', 'the bad end (default: HEAD)')
    .requiredOption('--metric <name>', 'a cost, a count or a time, such as cost.gpu, frame.draws or time.cpu');
  return unlisted(withSharedFlags(withTimingFlags(command)), '--shard', '--counts-only')
    .addHelpText('after', EXAMPLES)
    .action(async (target: string | undefined, { tables, ...flags }: BisectOptions & PrintFlags) => {
      if ('shard' in flags) command.error('A bisect cannot be sharded. Choose a case with --filter.');
      const targets = target === undefined ? [] : [target];
      const { run, found } = await bisect({ ...flags, targets, onProgress: printProgress });
      printRun(run, { ...flags, tables, command: compareLine(targets, { ...flags, ...run.sides }) });
      if (found) console.log(conclusion(found, flags.metric).map(plainLine).join('\n'));
      process.exitCode = found?.suspects.length === 1 && !found.doubt ? EXIT_STATUS.pass : EXIT_STATUS.error;
    });
}
