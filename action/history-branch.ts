import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { FramegateError } from '../harness/model/errors.js';
import { git, tryGit } from '../harness/revisions/repository.js';
import { scratchFolder } from './scratch.js';

const RUNS = 'runs';
/** Losing a race means that another writer got through, so that deserves more patience than a refusal. */
const MOST_RACES = 20;
const MOST_REFUSALS = 3;

/** Settings go through the environment, so that no credential is in a file, a command line or an error. */
function gitEnvironment(remote: string): NodeJS.ProcessEnv {
  const { GITHUB_TOKEN: token, GITHUB_SERVER_URL: server, GIT_CONFIG_COUNT: taken = '0' } = process.env;
  const settings = Object.entries({
    'remote.origin.url': remote,
    'user.name': 'framegate',
    'user.email': 'framegate@invalid',
    'core.autocrlf': 'false',
    ...(token &&
      server && { [`http.${server}/.extraheader`]: `Authorization: Basic ${btoa(`x-access-token:${token}`)}` }),
  });
  return Object.fromEntries([
    ['GIT_TERMINAL_PROMPT', '0'],
    ['GIT_CONFIG_COUNT', String(Number(taken) + settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${Number(taken) + index}`, key],
      [`GIT_CONFIG_VALUE_${Number(taken) + index}`, value],
    ]),
  ]);
}

/** The history branch of `origin`, in a repository of its own: the project's checkout is only asked for the address. */
export class HistoryBranch {
  readonly #top = scratchFolder();
  /** The history, as `--history` takes it. */
  readonly folder = join(this.#top, RUNS);
  #tip: string | undefined;

  private constructor(
    private readonly name: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** A branch that does not exist yet is an empty history. */
  static async open(name: string, project = '.'): Promise<HistoryBranch> {
    if (!(await tryGit(project, ['check-ref-format', `refs/heads/${name}`])).ok) {
      throw new FramegateError(`"${name}" cannot be the name of a branch. Choose another history branch.`);
    }
    const remote = await git(project, ['remote', 'get-url', 'origin']);
    const local = resolve(await git(project, ['rev-parse', '--show-toplevel']), remote);
    const branch = new HistoryBranch(name, gitEnvironment(existsSync(local) ? local : remote));
    await branch.#git('init');
    await branch.#fetch();
    return branch;
  }

  #git(...args: string[]): Promise<string> {
    return git(this.#top, args, this.env);
  }

  /** Brings the folder to the branch's tip. New files stay, unless the branch has one of that name. */
  async #fetch(): Promise<void> {
    const ref = `refs/heads/${this.name}`;
    const listed = (await this.#git('ls-remote', 'origin', ref)).split('\n');
    const exists = listed.some((line) => line.endsWith(`\t${ref}`));
    // Takes the files of a commit that was not pushed out of the index, so that they are new again.
    await this.#git('read-tree', (exists && this.#tip) || '--empty');
    this.#tip = undefined;
    if (!exists) return;
    await this.#git('fetch', '--depth=1', '--no-tags', 'origin', ref);
    this.#tip = await this.#git('rev-parse', 'FETCH_HEAD');
    const names = (await this.#git('ls-tree', '--name-only', this.#tip)).split('\n');
    if (names.some((name) => ![RUNS, 'README.md', ''].includes(name))) {
      throw new FramegateError(
        `The branch ${this.name} holds more than ${RUNS}/ and a README.md, so it is not a history. Name another history branch.`,
      );
    }
    await this.#git('read-tree', '--reset', '-u', this.#tip);
  }

  /** Commits the folder's new files on top of whatever the branch holds by then. It never forces a push. */
  async append(subject: string): Promise<void> {
    for (let races = 0, refusals = 0; ; ) {
      const added = (await this.#git('ls-files', '--others', '-z')).split('\0').filter(Boolean);
      if (added.length === 0) return;
      const parent = this.#tip;
      await this.#git('update-index', '--add', '--', ...added);
      const tree = await this.#git('write-tree');
      const commit = await this.#git('commit-tree', tree, '-m', subject, ...(parent ? ['-p', parent] : []));
      const push = await tryGit(this.#top, ['push', 'origin', `${commit}:refs/heads/${this.name}`], this.env);
      if (push.ok) {
        this.#tip = commit;
        return;
      }
      await delay(Math.random() * 200 * (1 + races + refusals));
      await this.#fetch();
      if (this.#tip === parent ? ++refusals >= MOST_REFUSALS : ++races >= MOST_RACES) {
        throw new FramegateError(
          `Could not push to ${this.name}:\n${push.tail}\nThe job needs \`contents: write\`, and no rule may protect that branch.`,
        );
      }
    }
  }
}
