import { join, resolve } from 'node:path';
import { Network } from '../browser/network/network.js';
import { BrowserPool } from '../browser/pool.js';
import { chooseDevice } from '../costs/chosen-device.js';
import { loadInstruments } from '../instruments/selection.js';
import { FramegateError, messageOf } from '../model/errors.js';
import { type Case, type Environment, FORMAT, type Run } from '../model/result.js';
import { hideSecrets } from '../model/url-names.js';
import { runVerdict } from '../model/verdict.js';
import { Reuse } from '../reuse/reuse.js';
import { headCommit } from '../revisions/head-commit.js';
import { markUnfinished } from '../store/unfinished.js';
import { describeMachine, PLATFORM } from '../system/machine.js';
import type { ConfigWatch } from '../targets/config-file.js';
import { loadProject, type Project } from '../targets/project.js';
import type { Equipment } from './case-counter.js';
import { DEFAULT_OUT, isCi, type SharedOptions } from './options.js';
import { writeOutputs } from './outputs.js';

/** What a command has to work with. */
export interface RunContext extends Equipment {
  project: Project;
  /** Resolves once the browser is known. Set `busy` on it before timing. */
  environment: Promise<Environment>;
  /** The absolute folders that the run writes to. */
  folders: { out: string; history: string };
  progress(message: string): void;
  /** Told of a case that its first count would fail, before it is counted again. */
  onDoubt?(judged: Case): void;
  /** Cancels the run. */
  signal?: AbortSignal;
}

/** What a watch lends to each of its runs. Such a run adds nothing to the history, and a cancelled one writes nothing. */
export interface Lent extends Pick<RunContext, 'onDoubt'> {
  signal: AbortSignal;
  config: ConfigWatch;
  /** The watch closes it. */
  poolWith(flags: readonly string[]): Promise<BrowserPool>;
}

export type Outcome = Pick<Run, 'cases'> & Partial<Pick<Run, 'commit' | 'sides' | 'shard' | 'notes' | 'error'>>;

export function outputFolders({ cwd = '.', out = DEFAULT_OUT, history }: SharedOptions): RunContext['folders'] {
  return { out: resolve(cwd, out), history: resolve(cwd, history ?? join(out, 'history')) };
}

/**
 * The frame around `run` and `compare`: loads the project, lends the browsers, and writes the outputs. Whatever stops
 * the work becomes the run's `error`, so that the last run's passing result never stays behind.
 */
export async function withRunContext(
  options: SharedOptions,
  work: (context: RunContext) => Promise<Outcome>,
  known: Pick<Run, 'sides'> = {},
  lent?: Lent,
): Promise<Run> {
  const started = new Date();
  const folders = outputFolders(options);
  const environment: Environment = {
    gpu: options.gpu ?? 'swiftshader',
    browser: 'unknown',
    platform: PLATFORM,
    machine: describeMachine(),
  };
  if (!lent) await markUnfinished(join(folders.out, 'result.json'), started);
  let pool: BrowserPool | undefined;
  let reuse: Reuse | undefined;
  let network: Network | undefined;
  let commit: Promise<Run['commit']> | undefined;
  let priced: Run['device'];
  let outcome: Outcome;
  try {
    const project = await loadProject(options, lent?.config);
    const device = await (options.device
      ? chooseDevice(options.cwd ?? '.', options.device)
      : chooseDevice(project.root, project.config.device));
    priced = { name: device.name, frameMs: device.frameMs };
    const instruments = await loadInstruments(project.config.instruments);
    const flags = instruments.flatMap(({ browserFlags = [] }) => browserFlags);
    pool = await (lent ? lent.poolWith(flags) : BrowserPool.open(options, flags));
    network = new Network(project, options.record ? 'record' : isCi(options) ? 'refuse' : 'live');
    pool.useNetwork(network);
    reuse = new Reuse(project, pool, network, options.cache ?? true);
    const ready = reuse.version.then((browser) => Object.assign(environment, { browser }));
    // The work awaits it, unless the work fails first.
    ready.catch(() => {});
    commit = headCommit(project.root);
    outcome = await work({
      project,
      pool,
      reuse,
      instruments,
      device,
      environment: ready,
      folders,
      signal: lent?.signal,
      onDoubt: lent?.onDoubt,
      progress: (message) => options.onProgress?.(hideSecrets(message)),
    });
  } catch (error) {
    const isUsers = error instanceof FramegateError;
    outcome = {
      cases: [],
      error: isUsers ? error.message : `An unexpected fault in framegate: ${(error as Error)?.stack ?? error}`,
    };
  }
  const closing = Promise.all([lent ? undefined : pool?.close(), reuse?.close()]);
  try {
    const notes = (await network?.close()) ?? [];
    if (notes.length > 0) outcome.notes = [...(outcome.notes ?? []), ...notes];
  } catch (error) {
    outcome.error = [outcome.error ?? [], messageOf(error)].flat().join('\n');
  }
  const { cases, ...rest } = outcome;
  const seconds = (Date.now() - started.getTime()) / 1000;
  const run: Run = {
    format: FORMAT,
    verdict: runVerdict(outcome),
    startedAt: started.toISOString(),
    seconds,
    environment,
    device: priced,
    commit: await commit,
    ...(options.shard && { shard: { ...options.shard, orphans: [] } }),
    ...known,
    ...rest,
    cases,
  };
  lent?.signal.throwIfAborted();
  await writeOutputs(run, folders, { record: !lent }).finally(() => closing);
  return run;
}
