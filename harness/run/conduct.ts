import { join, resolve } from 'node:path';
import { Lab } from '../browser/lab.js';
import { describeMachine, PLATFORM } from '../measure/machine.js';
import { FramegateError, messageOf } from '../model/errors.js';
import { type Environment, FORMAT, type Run } from '../model/result.js';
import { runVerdict } from '../model/verdict.js';
import { Network } from '../network/network.js';
import { headCommit } from '../revisions/head-commit.js';
import { writeOutputs } from '../store/outputs.js';
import { loadProject, type Project } from '../targets/project.js';
import { DEFAULT_OUT, isCi, type SharedOptions } from './options.js';

/** What a command has to work with. */
export interface Bench {
  project: Project;
  lab: Lab;
  /** Resolves once the browser has started. Set `busy` on it before timing. */
  environment: Promise<Environment>;
  /** The absolute folders that the run writes to. */
  folders: { out: string; history: string };
  progress(message: string): void;
}

export type Outcome = Pick<Run, 'cases'> & Partial<Pick<Run, 'commit' | 'sides' | 'shard' | 'notes' | 'error'>>;

/**
 * The frame around `run` and `compare`: loads the project, lends the browsers, and writes the outputs. Whatever stops
 * the work becomes the run's `error`, so that the last run's passing result never stays behind.
 */
export async function conduct(
  options: SharedOptions,
  work: (bench: Bench) => Promise<Outcome>,
  known: Pick<Run, 'sides'> = {},
): Promise<Run> {
  const started = new Date();
  const out = resolve(options.cwd ?? '.', options.out ?? DEFAULT_OUT);
  const folders = { out, history: resolve(options.cwd ?? '.', options.history ?? join(out, 'history')) };
  const environment: Environment = {
    gpu: options.gpu ?? 'swiftshader',
    browser: 'unknown',
    platform: PLATFORM,
    machine: describeMachine(),
  };
  let lab: Lab | undefined;
  let network: Network | undefined;
  let commit: Promise<Run['commit']> | undefined;
  let outcome: Outcome;
  try {
    lab = await Lab.open(options);
    const ready = lab.version().then((browser) => Object.assign(environment, { browser }));
    // The work awaits it, unless the work fails first.
    ready.catch(() => {});
    const project = await loadProject(options);
    network = new Network(project, options.record ? 'record' : isCi(options) ? 'refuse' : 'live');
    lab.useNetwork(network);
    commit = headCommit(project.root);
    outcome = await work({ project, lab, environment: ready, folders, progress: options.onProgress ?? (() => {}) });
  } catch (error) {
    const isUsers = error instanceof FramegateError;
    outcome = {
      cases: [],
      error: isUsers ? error.message : `An unexpected fault in framegate: ${(error as Error)?.stack ?? error}`,
    };
  }
  const closing = lab?.close();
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
    commit: await commit,
    ...(options.shard && { shard: { ...options.shard, orphans: [] } }),
    ...known,
    ...rest,
    cases,
  };
  await writeOutputs(run, folders).finally(() => closing);
  return run;
}

/** Does `work` for each item at once, and reports each as it ends. */
export async function withProgress<Item>(
  { progress }: Pick<Bench, 'progress'>,
  doing: string,
  items: readonly Item[],
  work: (item: Item) => Promise<string>,
): Promise<void> {
  let done = 0;
  await Promise.all(
    items.map((item) => work(item).then((what) => progress(`${doing} ${++done}/${items.length}  ${what}`))),
  );
}
