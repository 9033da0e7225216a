import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { glob } from 'tinyglobby';
import { BrowserPool } from '../../browser/pool.js';
import { changesSince, type LastSeen, type SaveChange } from '../../judge/save-changes.js';
import { FramegateError } from '../../model/errors.js';
import type { Case, Run } from '../../model/result.js';
import { buildProject } from '../../pipeline/build.js';
import { outputFolders, type RunContext, withRunContext } from '../../pipeline/run-context.js';
import { collectGarbage } from '../../system/garbage.js';
import { RunMemory } from '../../system/run-memory.js';
import { CONFIG_NAMES, type ConfigWatch } from '../../targets/config-file.js';
import { IncrementalBuilds } from '../../targets/incremental-builds.js';
import { posixPath } from '../../targets/project.js';
import { openWebServer, type RunningServer } from '../../targets/web-server.js';
import { type RunOptions, runTree } from '../run/run.js';
import { hasTimeTolerance } from '../run/timing.js';
import { Saves } from './saves.js';

/** A run waits until nothing has been written for this long, so that a save of several files is one. */
const QUIET_MS = 50;

const REFUSALS = {
  update: 'every save would become the baseline, and nothing could fail. Press u in the watch to update.',
  record: 'every save would ask other hosts again. Record once without --watch.',
  shard: 'a shard is one part of a single run. Choose cases with --filter.',
  headed: 'that shows one case once. Run it in another terminal.',
};

/** What one run differs in from those that saves bring about. */
export type Request = Pick<RunOptions, 'filter' | 'update' | 'cache'>;

export interface WatchListener {
  /** `files` are those that changed, from the project's folder. */
  onStart(files: string[], request: Request): void;
  /** The case's first count would fail it. Its cause takes another, slower load. */
  onDoubt(judged: Case): void;
  /** `changes` is undefined for the first run that measured anything, and for an update. */
  onResult(run: Run, changes: SaveChange[] | undefined): void;
  /** `isLast` if no other run is due. */
  onCancel(isLast: boolean): void;
  onTrouble(message: string): void;
}

/** Runs a project again whenever something that it depends on is saved, until it is stopped. */
export class Watch {
  filter: readonly string[];
  /** The last run that finished. */
  last: Run | undefined;
  readonly #root: string;
  readonly #configs: string[];
  readonly #saves: Saves;
  readonly #config: ConfigWatch;
  readonly #builds = new IncrementalBuilds();
  readonly #seen: LastSeen = new Map();
  /** The files that changed since the last run that finished, and those that may have. */
  readonly #changed = new Set<string>();
  readonly #doubts = new Set<string>();
  #pool: BrowserPool | undefined;
  #due: Request | undefined = {};
  #savedAt = 0;
  #running: AbortController | undefined;
  #wake = () => {};
  #isStopped = false;

  constructor(
    private readonly options: RunOptions,
    private readonly listener: WatchListener,
  ) {
    for (const [flag, reason] of Object.entries(REFUSALS)) {
      if (Reflect.get(options, flag)) throw new FramegateError(`--watch cannot be used with --${flag}: ${reason}`);
    }
    const cwd = realpathSync.native(options.cwd ?? '.');
    this.#configs = (options.config === undefined ? CONFIG_NAMES : [options.config]).map((name) => resolve(cwd, name));
    this.#root = dirname(this.#configs[0] as string);
    this.filter = options.filter ?? [];
    this.#saves = new Saves(this.#root, outputFolders({ ...options, cwd }), {
      onSave: (path) => this.#onSave(path),
      onDoubt: (path) => (this.#running ? this.#doubts.add(path) : this.#onSave(path)),
      onTrouble: listener.onTrouble,
    });
    this.#config = { onRead: this.#saves.onConfigRead };
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Resolves once it has been stopped, and has closed all that it opened. */
  async start(): Promise<void> {
    try {
      await this.#saves.watch(this.#root);
      while (!this.#isStopped) {
        if (!this.#due) await new Promise<void>((wake) => (this.#wake = wake));
        else if (performance.now() < this.#savedAt + QUIET_MS) await delay(QUIET_MS / 5);
        else await this.#runOnce(this.#due);
      }
    } finally {
      await Promise.all([this.#saves.close(), this.#builds.close(), this.#pool?.close()]);
    }
  }

  /** Cancels any run, and starts another. */
  request(request: Request = {}): void {
    this.#due = request;
    this.cancel();
    this.#wake();
  }

  cancel(): void {
    this.#running?.abort();
  }

  stop(): void {
    this.#isStopped = true;
    this.request();
  }

  #onSave(path: string): void {
    this.#changed.add(path);
    this.#savedAt = performance.now();
    // An update that was asked for must not accept an edit whose verdict nobody has seen.
    this.request();
  }

  async #runOnce(request: Request): Promise<void> {
    this.#running = new AbortController();
    const { signal } = this.#running;
    this.#due = undefined;
    const files = [...this.#changed];
    this.listener.onStart(
      files.map((path) => posixPath(this.#root, path)),
      request,
    );
    const options = { ...this.options, filter: this.filter, ...request };
    this.#saves.beginRun(files);
    for (const path of this.#configs) this.#saves.inputs.note(path);
    await this.#noteBaselines();
    this.#saves.isRecording = request.update === true;
    const lent = {
      signal,
      config: this.#config,
      onDoubt: this.listener.onDoubt,
      poolWith: (flags: readonly string[]) => this.#poolWith(flags, signal),
    };
    const run = await withRunContext(options, (context) => this.#measure(context, options), {}, lent).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (request.update) await this.#noteBaselines();
    this.#saves.isRecording = false;
    this.#running = undefined;
    if (run) await this.#finish(run, request);
    else if (!this.#isStopped) this.listener.onCancel(!this.#due);
    // What the page was sent, it was sent after the build.
    for (const path of this.#doubts) if (!this.#saves.isServed(path)) this.#onSave(path);
    this.#doubts.clear();
    if (!this.#due) await Promise.all([this.#pool?.rest(), collectGarbage()]);
  }

  async #measure(context: RunContext, options: RunOptions) {
    const { project, progress: onProgress, signal } = context;
    const { config, wanted } = project;
    const tree = { root: project.root, builds: this.#builds, onRead: this.#saves.onRead, onProgress, signal };
    let server: RunningServer | undefined;
    try {
      // What a server writes as it starts is no more a save than what a build writes.
      await this.#saves.prepare(project, async () => {
        await buildProject(context);
        if (config.webServer && wanted.some(({ target }) => target.startsWith('/')))
          server = await openWebServer(config.webServer, tree);
      });
      const countsOnly = options.countsOnly || ![config, ...wanted].some(hasTimeTolerance);
      return await runTree(context, tree, { ...options, countsOnly });
    } finally {
      server?.release();
    }
  }

  async #finish(run: Run, request: Request): Promise<void> {
    const isBroken = run.verdict === 'error';
    const hasEveryCase = !isBroken && (request.filter ?? this.filter).length === 0;
    const isFirst = this.#seen.size === 0;
    const changes = changesSince(this.#seen, run.cases, { hasEveryCase });
    this.last = run;
    await this.#saves.setBroken(isBroken);
    if (!this.#due) this.#changed.clear();
    this.listener.onResult(run, isFirst || request.update ? undefined : changes);
    RunMemory.endRun();
    // The next save needs what this run did not get to read.
    if (isBroken || request.filter) return;
    this.#saves.inputs.forgetUnused();
    await this.#builds.forgetUnused();
  }

  async #noteBaselines(): Promise<void> {
    const folder = join(this.#root, 'baselines');
    this.#saves.inputs.acceptFolder(folder, await glob('**', { cwd: folder }));
  }

  /** The config decides the instruments, and they decide the browser's flags. */
  async #poolWith(flags: readonly string[], signal: AbortSignal): Promise<BrowserPool> {
    if (!this.#pool || this.#pool.flags.join() !== flags.join()) {
      await this.#pool?.close();
      this.#pool = await BrowserPool.open(this.options, flags);
    }
    this.#pool.beginRun(signal);
    return this.#pool;
  }
}
