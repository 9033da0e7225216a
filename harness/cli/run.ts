import { Command } from 'commander';
import { quote } from '../../reports/next-steps.js';
import { type RunOptions, run } from '../commands/run/run.js';
import { withSharedFlags } from './flags.js';
import { logProgress, type PrintFlags, printProgress, printRun } from './output.js';
import { type WatchFlags, watchInTerminal } from './watch.js';

const EXAMPLES = `
Examples:
  framegate run                                 every *.scenario.ts, or the config's targets
  framegate run index.html --update             measure a page, and record its baseline
  framegate run --watch                         measure again on each save
  framegate run dist --explain                  advice, with source lines
  framegate run --filter n=500 --gpu hardware   some cases, on the real GPU
  framegate run --filter shop --headed          measure one case, then watch it in a window`;

/** The command that would measure the same cases again. */
function sameCommand(targets: string[], { gpu, config }: RunOptions): string {
  const { npm_lifecycle_event: script, npm_lifecycle_script: line = '' } = process.env;
  const flags = [...(gpu === 'hardware' ? ['--gpu', gpu] : []), ...(config ? ['--config', quote(config)] : [])];
  const isScript = script !== undefined && script !== 'npx' && /(framegate|main\.js) run$/.test(line);
  return [isScript ? `npm run ${script} --` : 'npx framegate run', ...targets.map(quote), ...flags].join(' ');
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('measure, and judge against expectations and baselines')
    .argument('[targets...]', 'pages (.html, folder, script or URL), *.scenario.ts files, or folders of them');
  return withSharedFlags(command, 'missing or leftover baselines, and unrecorded requests')
    .option('--update', 'rewrite the baselines of the cases that ran; a full run also removes those without a case')
    .option('--headed', 'measure one case, then play it in a window until you close that')
    .option('--watch', 'keep running, and measure the affected cases again on each save')
    .option('--no-clear-screen', 'with --watch, leave earlier runs on the screen')
    .addHelpText('after', EXAMPLES)
    .action(
      async (targets: string[], { tables, watch, clearScreen, ...flags }: RunOptions & PrintFlags & WatchFlags) => {
        const shown = { ...flags, tables, command: sameCommand(targets, flags) };
        if (watch) return watchInTerminal({ ...flags, targets }, { ...shown, clearScreen });
        const result = await run({ ...flags, targets, onProgress: flags.headed ? logProgress : printProgress });
        printRun(result, shown);
      },
    );
}
