import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { $ } from 'zx/core';
import { FramegateError } from '../harness/model/errors.js';
import type { Run } from '../harness/model/result.js';
import { readResult } from '../harness/store/results.js';
import { PACKAGE_ROOT } from '../harness/system/bundles.js';
import { scratchFolder } from './scratch.js';

const BINARY = join(PACKAGE_ROOT, 'dist/harness/cli/main.js');

/**
 * Runs the binary, with its output in the job's log, and gives its result. The project's code gets no token. Only the
 * merged report annotates, or each finding would show twice.
 */
export async function framegate(
  command: 'run' | 'compare' | 'blame' | 'report',
  args: string[],
  out = scratchFolder(),
  limitSeconds?: number,
) {
  const env = { ...process.env, GITHUB_TOKEN: undefined, ...(command !== 'report' && { GITHUB_ACTIONS: undefined }) };
  const path = join(out, 'result.json');
  await rm(path, { force: true });
  const words = [process.execPath, BINARY, command, ...args, '--ci', '--out', out];
  const limit = limitSeconds === undefined ? undefined : AbortSignal.timeout(Math.ceil(limitSeconds * 1000));
  const { exitCode, signal } = await $({
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
    nothrow: true,
    signal: limit,
  })`exec ${words}`;
  const run: Run | undefined = existsSync(path) ? await readResult(path) : undefined;
  if (run && (exitCode === 0 || run.verdict !== 'pass')) return run;
  throw new FramegateError(
    `\`framegate ${command}\` ended with ${signal ?? `status ${exitCode}`} before it was done. The job's log says why.`,
  );
}
