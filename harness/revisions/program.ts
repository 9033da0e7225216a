import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import spawn from 'cross-spawn';
import { onExit } from 'signal-exit';
import { messageOf } from '../model/errors.js';
import { tieGroup } from '../system/process-group.js';
import { endTrees } from '../system/process-tree.js';

export interface Outcome {
  ok: boolean;
  stdout: string;
  /** The end of what it printed, indented, to quote in an error. */
  tail: string;
}

export interface ProgramOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** Ends it, with whatever it started. */
  signal?: AbortSignal;
}

const IS_WINDOWS = process.platform === 'win32';
const running = new Set<ChildProcess>();

function stop(children: readonly ChildProcess[]): void {
  const leaders = children.flatMap((child) => (running.delete(child) && child.pid) || []);
  if (leaders.length > 0) endTrees(leaders);
}

/** Ends every program that is still running, with whatever it started. */
export function stopPrograms(): void {
  stop([...running]);
}

async function execute(
  start: (options: SpawnOptions) => ChildProcess,
  { signal, ...options }: ProgramOptions,
): Promise<Outcome> {
  signal?.throwIfAborted();
  const child = start({ ...options, stdio: ['ignore', 'pipe', 'pipe'], detached: !IS_WINDOWS, windowsHide: true });
  running.add(child);
  const forget = onExit(stopPrograms);
  const cancel = () => stop([child]);
  signal?.addEventListener('abort', cancel);
  let stdout = '';
  let printed = '';
  child.stdout?.setEncoding('utf8').on('data', (text) => {
    stdout += text;
    printed += text;
  });
  child.stderr?.setEncoding('utf8').on('data', (text) => {
    printed += text;
  });
  const [status] = await once(child, 'close').catch((error) => {
    printed = `${messageOf(error)}. Is it installed and on the PATH?`;
    return [];
  });
  // One that was asked to end may exit with 0, and its work is still unfinished.
  const ranToEnd = running.delete(child);
  forget();
  signal?.removeEventListener('abort', cancel);
  const lines = printed.trimEnd().split(/\r?\n/).slice(-15);
  return { ok: ranToEnd && status === 0, stdout, tail: lines.map((line) => `  ${line.slice(0, 300)}`).join('\n') };
}

/** Runs a program with exactly these arguments. No shell reads them. */
export function runProgram(program: string, args: readonly string[], options: ProgramOptions): Promise<Outcome> {
  return execute((spawnOptions) => spawn(program, args, spawnOptions), options);
}

/** Runs a command line from the user's config in the system's shell, as npm runs a script. */
export function runCommandLine(line: string, options: ProgramOptions): Promise<Outcome> {
  return execute((spawnOptions) => {
    const child = spawn(line, [], { ...spawnOptions, shell: true });
    return child.once('close', tieGroup(child.pid));
  }, options);
}
