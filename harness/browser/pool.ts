import { availableParallelism } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Browser } from 'puppeteer-core';
import { FramegateError } from '../model/errors.js';
import type { Gpu } from '../model/result.js';
import { resolveBrowser } from './find.js';
import { closeBrowser, type LaunchSettings, launchBrowser } from './launch.js';
import type { Loan } from './loan.js';
import type { Network } from './network/network.js';

export interface PoolOptions {
  gpu?: Gpu;
  /** The browser's executable. */
  browser?: string;
  /** Seconds for one page. */
  timeout?: number;
  onProgress?(message: string): void;
}

export const DEFAULT_TIMEOUT_SECONDS = 180;
const MAX_BROWSERS = 4;
/** A browser's GPU process keeps about a megabyte for each page that it has shown. */
const RUNS_OF_A_BROWSER = 10;

/** One browser process, started when first needed and again after it has died or hung. */
export class BrowserSlot {
  readonly settings: LaunchSettings;
  readonly timeout: number;
  /** Without one, pages reach other origins as they please. */
  network: Network | undefined;
  /** Told how far each long load has got. */
  onProgress: ((message: string) => void) | undefined;
  /** Fails the pages that are open, and those that follow. */
  signal: AbortSignal | undefined;
  /** With one, every load is of that page as it stands, and no browser is started. */
  loan: Loan | undefined;
  #browser: Promise<Browser> | undefined;
  #isClosed = false;

  constructor(settings: LaunchSettings, timeout: number) {
    this.settings = settings;
    this.timeout = timeout;
  }

  async get(): Promise<Browser> {
    if (this.#browser && !(await this.#browser).connected) await this.reset();
    // Nothing would close a browser that work left behind had started, and it would keep the process alive.
    if (this.#isClosed) throw new FramegateError('The run has ended, and its browsers are closed.');
    this.#browser ??= launchBrowser(this.settings);
    return this.#browser;
  }

  /** Work outside a case, held to the same timeout. A browser that misses it is ended. */
  async ask<Answer>(question: (browser: Browser) => Promise<Answer>): Promise<Answer> {
    const browser = await this.get();
    let deadline: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      deadline = setTimeout(resolve, this.timeout * 1000, undefined);
    });
    const answered = question(browser).then((answer) => ({ answer }));
    const outcome = await Promise.race([answered, late]).finally(() => clearTimeout(deadline));
    if (outcome) return outcome.answer;
    await this.reset();
    throw new FramegateError(
      `The browser at ${this.settings.executable} started, and then did not answer within ${this.timeout} s. Raise --timeout, or name another with --browser.`,
    );
  }

  async reset(): Promise<void> {
    const browser = this.#browser;
    this.#browser = undefined;
    await browser?.then(closeBrowser, () => {});
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.reset();
  }
}

/** The browsers of one run. Counts do not depend on load, so several are taken at once; times are taken alone. */
export class BrowserPool {
  readonly gpu: Gpu;
  readonly executable: string;
  /** Those of the browsers that count, beyond what every browser gets. */
  readonly flags: readonly string[];
  readonly #counters: BrowserSlot[];
  readonly #free: BrowserSlot[];
  readonly #limit: LimitFunction;
  readonly #timer: BrowserSlot;
  /** One counting browser, which serves run after run. */
  #kept: BrowserSlot | undefined;
  #rests = 0;
  #runSignal: AbortSignal | undefined;

  private constructor(
    executable: string,
    { gpu = 'swiftshader', timeout = DEFAULT_TIMEOUT_SECONDS, onProgress }: PoolOptions,
    countingFlags: readonly string[],
  ) {
    this.gpu = gpu;
    this.executable = executable;
    this.flags = countingFlags;
    const slot = (purpose: LaunchSettings['purpose'], flags?: readonly string[]) =>
      Object.assign(new BrowserSlot({ executable, gpu, purpose, flags }, timeout), { onProgress });
    // Pages of one browser share its GPU process, so only more browsers count faster.
    const size = Math.min(availableParallelism(), MAX_BROWSERS);
    this.#counters = Array.from({ length: size }, () => slot('count', countingFlags));
    this.#free = [...this.#counters];
    this.#limit = pLimit(size);
    this.#timer = slot('time');
  }

  static async open(options: PoolOptions, countingFlags: readonly string[] = []): Promise<BrowserPool> {
    return new BrowserPool(await resolveBrowser(options.browser), options, countingFlags);
  }

  /** How many loads can be counted at once. */
  get size(): number {
    return this.#counters.length;
  }

  /** Whether replies are being recorded, so that a load gets those of the loads before it. */
  get isRecording(): boolean {
    return this.#timer.network?.mode === 'record';
  }

  useNetwork(network: Network): void {
    for (const slot of [...this.#counters, this.#timer]) slot.network = network;
  }

  /** For a pool that outlasts its runs: `signal` cancels the work of the one that begins. */
  beginRun(signal: AbortSignal): void {
    this.#kept = this.#free.at(-1);
    this.#runSignal = this.#timer.signal = signal;
  }

  /** Between runs, one browser is ready for the next and the others are closed. */
  async rest(): Promise<void> {
    const kept = this.#kept;
    this.#free.sort((a, b) => Number(a === kept) - Number(b === kept));
    const isDue = ++this.#rests % RUNS_OF_A_BROWSER === 0;
    const closing = [...this.#counters, this.#timer].map((slot) => (slot !== kept || isDue) && slot.reset());
    kept?.get().catch(() => kept.reset());
    await Promise.all(closing);
  }

  /** Runs `work` when a browser is free, with that browser to itself. `signal` cancels this work alone. */
  counting<Result>(work: (browser: BrowserSlot) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#limit(async () => {
      const slot = this.#free.pop() as BrowserSlot;
      const ofRun = this.#runSignal;
      slot.signal = ofRun && signal ? AbortSignal.any([ofRun, signal]) : (ofRun ?? signal);
      try {
        slot.signal?.throwIfAborted();
        const result = await work(slot);
        // A load goes on when its last steps fail, and what a cancelled one gives must not be stored.
        slot.signal?.throwIfAborted();
        return result;
      } finally {
        this.#free.push(slot);
      }
    });
  }

  /** Starts a browser that will be needed, while other work goes on. If it fails to start, its first use says so. */
  startAhead(purpose: 'count' | 'time'): void {
    // Asking for the version has started the last of the counting browsers.
    (purpose === 'time' ? this.#timer : this.#counters.at(-2))?.get().catch(() => {});
  }

  /** Closes the counting browsers, and returns the one to time in. */
  async timing(): Promise<BrowserSlot> {
    await Promise.all(this.#counters.map((slot) => slot !== this.#kept && slot.reset()));
    return this.#timer;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#counters, this.#timer].map((slot) => slot.close()));
  }
}
