import { Command } from 'commander';
import { plainLine } from '../../reports/wording.js';
import type { PoolOptions } from '../browser/pool.js';
import type { Diagnosis } from '../commands/doctor/diagnosis.js';
import { examine } from '../commands/doctor/examination.js';
import { EXIT_STATUS } from '../model/verdict.js';
import { withBrowserFlags } from './flags.js';
import { endProgress, printProgress } from './output.js';

const EXAMPLES = `
Exit status 2 means that nothing can be measured here. A warning, marked !, leaves it 0.

Examples:
  framegate doctor                              the software adapter that runs use by default
  framegate doctor --gpu hardware               does each API really get the GPU?
  framegate doctor --browser /usr/bin/chromium  another browser`;

const MARKS = { ok: '✓', warning: '!', problem: '✗' };
const SUBJECT_WIDTH = 12;

function describe(diagnosis: Diagnosis): string {
  const text = diagnosis.level === 'ok' ? diagnosis.found : `${diagnosis.found}\n${diagnosis.remedy}`;
  const lines = text.split('\n').map(plainLine);
  const start = `${MARKS[diagnosis.level]} ${diagnosis.subject.padEnd(SUBJECT_WIDTH)}`;
  return start + lines.join(`\n${' '.repeat(start.length)}`);
}

export function doctorCommand(): Command {
  const command = new Command('doctor').description(
    "check the browser, the adapters, the clock and this machine's noise",
  );
  return withBrowserFlags(command)
    .addHelpText('after', EXAMPLES)
    .action(async (flags: PoolOptions) => {
      for await (const diagnosis of examine(flags, printProgress)) {
        endProgress();
        console.log(describe(diagnosis));
        if (diagnosis.level === 'problem') process.exitCode = EXIT_STATUS.error;
      }
    });
}
