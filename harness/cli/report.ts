import { join } from 'node:path';
import { Command } from 'commander';
import { rerunCommand } from '../../reports/next-steps.js';
import { mergeRuns } from '../judge/merge.js';
import { DEFAULT_OUT } from '../run/options.js';
import { writeOutputs } from '../store/outputs.js';
import { readResult } from '../store/results.js';
import { printRun } from './output.js';

const EXAMPLES = `
Examples:
  framegate report                                          the last run's reports, written again
  framegate report shard-1/result.json shard-2/result.json  one report and one verdict for a sharded run
  framegate report --history ../history                     with the trends of another folder of runs`;

interface Flags {
  out: string;
  history?: string;
  ci?: boolean;
}

async function report(paths: string[], { out, history = join(out, 'history'), ci }: Flags): Promise<void> {
  const named = paths.length > 0 ? paths : [join(out, 'result.json')];
  const results = await Promise.all(named.map(async (path) => ({ path, run: await readResult(path) })));
  const run = mergeRuns(results, { ci: ci ?? Boolean(process.env.CI) });
  await writeOutputs(run, { out, history }, { shards: results.map((result) => result.run) });
  printRun(run, { out, command: rerunCommand(run) });
}

export function reportCommand(): Command {
  return new Command('report')
    .description('merge shards, and write the reports again')
    .argument('[results...]', 'one result.json, or those of all shards of a run (default: <out>/result.json)')
    .option('--out <dir>', 'the folder for result.json and the reports', DEFAULT_OUT)
    .option('--history <dir>', 'the folder of earlier runs (default: <out>/history)')
    .option('--ci', 'a baseline that no shard has a case for fails (default: on when CI is set)')
    .addHelpText('after', EXAMPLES)
    .action(report);
}
