import { Command } from 'commander';
import { rerunCommand } from '../../reports/next-steps.js';
import { type ReportOptions, report } from '../commands/report.js';
import { DEFAULT_OUT } from '../pipeline/options.js';
import { TABLES_FLAG } from './flags.js';
import { printRun } from './output.js';

const EXAMPLES = `
Examples:
  framegate report                                          the last run's reports, written again
  framegate report shard-1/result.json shard-2/result.json  one report and one verdict for a sharded run
  framegate report --history ../history                     with the trends of another folder of runs`;

export function reportCommand(): Command {
  return new Command('report')
    .description('merge shards, and write the reports again')
    .argument('[results...]', 'one result.json, or those of all shards of a run (default: <out>/result.json)')
    .option('--out <dir>', 'the folder for result.json and the reports', DEFAULT_OUT)
    .option('--history <dir>', 'the folder of earlier runs (default: <out>/history)')
    .option('--ci', 'a baseline that no shard has a case for fails (default: on when CI is set)')
    .option(...TABLES_FLAG)
    .addHelpText('after', EXAMPLES)
    .action(async (paths: string[], options: ReportOptions) => {
      const run = await report(paths, options);
      printRun(run, { ...options, command: rerunCommand(run) });
    });
}
