// A command that runs until it is ended, with every process that it started.
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { onExit } from 'signal-exit';
import { tieGroup } from './process-group.js';
import { endTrees, groupsFrom } from './process-tree.js';

const LOG_CHARACTERS = 20_000;

export class ServerProcess {
  /** The end of what it has printed. */
  log = '';
  /** How it ended, as in "exited with status 1". */
  end: string | undefined;
  /** Resolves once it has ended, and all that it printed is in `log`. */
  readonly closed: Promise<void>;
  /** Each process group, with what unties it from this process. */
  readonly #groups = new Map<number, () => void>();
  readonly #unhook = onExit(() => this.stop());

  constructor(line: string, options: { cwd: string; env: NodeJS.ProcessEnv }) {
    // Its input stays open, since some servers end when that closes.
    const child = spawn(line, [], {
      ...options,
      shell: true,
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    if (child.pid !== undefined) this.#groups.set(child.pid, tieGroup(child.pid));
    const hear = (text: string) => {
      this.log = (this.log + stripVTControlCharacters(text)).slice(-LOG_CHARACTERS);
    };
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', hear);
    child.on('error', ({ message }) => hear(message));
    // What a failed command left running would hold its output open.
    child.on('exit', (status) => status !== 0 && this.stop());
    this.closed = new Promise((resolve) => {
      child.on('close', (status, signal) => {
        this.end = signal ? `was ended by ${signal}` : `exited with status ${status}`;
        this.stop();
        resolve();
      });
    });
  }

  /** Notes the groups that it has made so far, which could not be traced to it once their parents have gone. */
  survey(): void {
    for (const leader of groupsFrom([...this.#groups.keys()]))
      if (!this.#groups.has(leader)) this.#groups.set(leader, tieGroup(leader));
  }

  stop(): void {
    this.#unhook();
    if (this.#groups.size === 0) return;
    endTrees([...this.#groups.keys()]);
    for (const untie of this.#groups.values()) untie();
    this.#groups.clear();
  }
}
