import { type ChildProcess, type SpawnOptions, spawnSync } from 'node:child_process';
import spawn from 'cross-spawn';
import { onExit } from 'signal-exit';
import { $ } from 'zx/core';
import { killGroup } from '../system/process-group.js';

export interface Outcome {
  ok: boolean;
  stdout: string;
  /** The end of what it printed, indented, to quote in an error. */
  tail: string;
}

export interface ProgramOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
}

const IS_WINDOWS = process.platform === 'win32';
const running = new Set<ChildProcess>();

/** Ends every program that is still running, with whatever it started. */
export function stopPrograms(): void {
  for (const { pid } of running) {
    if (pid === undefined) continue;
    if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else killGroup(pid);
  }
}

async function execute(start: (options: SpawnOptions) => ChildProcess, options: ProgramOptions): Promise<Outcome> {
  // zx would quote the arguments for bash, which not every system has. Starting the process here needs no quoting.
  const startOwn = () => {
    const child = start({ ...options, stdio: ['ignore', 'pipe', 'pipe'], detached: !IS_WINDOWS, windowsHide: true });
    child.stdout?.setEncoding('utf8');
    running.add(child);
    return child.once('close', () => running.delete(child));
  };
  const forget = onExit(stopPrograms);
  const output = await $({
    spawn: startOwn as typeof $.spawn,
    shell: true,
    quote: String,
    quiet: true,
    nothrow: true,
  })`program`;
  forget();
  const printed = output.cause ? `${output.cause.message}. Is it installed and on the PATH?` : output.stdall;
  const lines = printed.trimEnd().split(/\r?\n/).slice(-15);
  return { ok: output.ok, stdout: output.stdout, tail: lines.map((line) => `  ${line.slice(0, 300)}`).join('\n') };
}

/** Runs a program with exactly these arguments. No shell reads them. */
export function runProgram(program: string, args: readonly string[], options: ProgramOptions): Promise<Outcome> {
  return execute((spawnOptions) => spawn(program, args, spawnOptions), options);
}

/** Runs a command line from the user's config in the system's shell, as npm runs a script. */
export function runCommandLine(line: string, options: ProgramOptions): Promise<Outcome> {
  return execute((spawnOptions) => spawn(line, [], { ...spawnOptions, shell: true }), options);
}
