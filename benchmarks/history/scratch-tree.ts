import { existsSync } from 'node:fs';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { FramegateError } from '../../harness/model/errors.js';
import { allFiles, attachHistory, checkOut } from '../../harness/revisions/checkout.js';
import { envInCopy } from '../../harness/revisions/copy-environment.js';
import { readDependencies } from '../../harness/revisions/dependencies.js';
import { runCommandLine } from '../../harness/revisions/program.js';
import { git } from '../../harness/revisions/repository.js';
import { loadConfig } from '../../harness/targets/config-file.js';

export interface Subject {
  repository: string;
  /** The app's folder in the repository. */
  folder: string;
  /** The config that every commit gets in place of its own. */
  config: string;
}

/** One folder that holds each commit in turn, and keeps its packages. It only ever reads the repository. */
export class ScratchTree {
  readonly root: string;
  readonly config: string;
  readonly baselines: string;
  readonly #subject: Subject;
  readonly #top: string;

  constructor(subject: Subject, top: string) {
    this.#subject = subject;
    this.#top = top;
    this.root = join(top, subject.folder);
    this.config = join(this.root, basename(subject.config));
    this.baselines = join(this.root, 'baselines');
  }

  /** Leaves the commit's files, the config with its network recordings, and the `baselines` given. */
  async moveTo(commit: string, baselines: string | undefined): Promise<void> {
    const { repository, config } = this.#subject;
    await checkOut(repository, commit, this.#top);
    await attachHistory(repository, commit, this.#top);
    await git(this.#top, ['clean', '-ffdx', '--exclude=node_modules']);
    await cp(config, this.config);
    await rm(this.baselines, { recursive: true, force: true });
    if (baselines) await cp(baselines, this.baselines, { recursive: true });
    const recordings = join(dirname(config), 'baselines', 'network');
    if (existsSync(recordings)) await cp(recordings, join(this.baselines, 'network'), { recursive: true });
  }

  /** Installs the packages, unless the last install was of the same manifests and lockfile. */
  async install(): Promise<void> {
    const needs = readDependencies(this.#top, this.root, await allFiles(this.#top));
    const mark = `${this.#top}.installed`;
    const fingerprint = needs?.fingerprint ?? 'no packages';
    if (fingerprint === (await readFile(mark, 'utf8').catch(() => ''))) return;
    const { install } = (await loadConfig(this.root, this.config)).config;
    const [line, cwd = this.root] = install === undefined ? [needs?.command, needs?.folder] : [install];
    if (line === undefined) return;
    await rm(mark, { force: true });
    const { ok, tail } = await runCommandLine(line, { cwd, env: envInCopy(this.#top, cwd) });
    if (!ok) throw new FramegateError(`\`${line}\` failed:\n${tail}`);
    await writeFile(mark, fingerprint);
  }
}
