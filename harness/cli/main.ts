#!/usr/bin/env node
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { FramegateError } from '../model/errors.js';
import { EXIT_STATUS } from '../model/verdict.js';
import { bisectCommand } from './bisect.js';
import { blameCommand } from './blame.js';
import { compareCommand } from './compare.js';
import { doctorCommand } from './doctor.js';
import { initCommand } from './init.js';
import { endProgress } from './output.js';
import { reportCommand } from './report.js';
import { runCommand } from './run.js';

const EXAMPLES = `
Exit status: 0 pass, 1 regression, 2 could not measure or bad usage.

Examples:
  framegate init                  set this project up
  framegate run --update          measure, and record the baselines
  framegate run                   has rendering become more expensive?
  framegate compare --base main   is it slower than main?`;

/** Node's own status for a crash is 1, which would read as a regression. */
function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_STATUS.error);
  endProgress();
  console.error(error instanceof FramegateError ? error.message : error);
  process.exit(EXIT_STATUS.error);
}

process.on('uncaughtException', fail);
// Exiting runs the hooks that end browsers and remove temporary folders.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// A file size limit then fails the write, with a message, as a full disk does.
process.on('SIGXFSZ', () => {});
// A reader that leaves early, as `head` does, must not change the verdict.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const { version, description } = createRequire(import.meta.url)('framegate/package.json');
const program = new Command('framegate')
  .description(description)
  .version(version)
  .addHelpText('after', EXAMPLES)
  .exitOverride();
for (const command of [
  runCommand,
  compareCommand,
  blameCommand,
  bisectCommand,
  reportCommand,
  initCommand,
  doctorCommand,
])
  program.addCommand(command().copyInheritedSettings(program));
await program.parseAsync().catch(fail);
