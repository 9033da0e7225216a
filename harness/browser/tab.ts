import { setTimeout as delay } from 'node:timers/promises';
import type { BrowserContext, CDPSession, ConsoleMessage, Page } from 'puppeteer-core';
import type { z } from 'zod';
import { FramegateError } from '../model/errors.js';
import type { Fault } from '../model/fault.js';
import type { PlannedCase } from '../model/planned-case.js';
import type { ProbeSettings } from '../model/protocol.js';
import { QUESTION_PATH } from '../model/question.js';
import { allows, allowsMessage } from '../model/settings.js';
import { hideSecrets } from '../model/url-names.js';
import { validate } from '../model/validation.js';
import { resolverFor } from '../sources/source-maps.js';
import { watchFaults, watchSurroundings } from './faults.js';
import { watchForeignCode } from './foreign-code.js';
import { LoadProgress } from './load-progress.js';
import { Loads } from './loads.js';
import { Interceptor } from './network/interceptor.js';
import type { BrowserSlot } from './pool.js';
import { injectEverywhere, probeScript } from './probe-script.js';

const CLOSE_PATIENCE_MS = 3000;
/** A load that takes longer says how far it has got, this often. */
const PROGRESS_MS = 5000;
/** A call fails a moment before the event that says why. */
const CAUSE_PATIENCE_MS = 200;

/** Runs in the page. */
function callProbe(path: string, args: unknown[]): unknown {
  const names = ['__framegate', ...path.split('.')];
  const method = names.pop() as string;
  const holder = names.reduce<object>((parent, name) => Reflect.get(parent, name), globalThis);
  return Reflect.apply(Reflect.get(holder, method), holder, args);
}

/** One page with the probe in it: a fresh one, or one on loan. The first fault, a crash or the deadline fails whatever is waiting on it. */
export class Tab {
  // All three are set by `open`.
  page!: Page;
  client!: CDPSession;
  loads!: Loads;
  /** Whether any invalid WebGL call was logged, allowed or not. */
  loggedGlError = false;
  readonly progress = new LoadProgress();
  /** Those that the page logged, without the browser's own about requests. */
  readonly consoleErrors: { count: number; first?: string; last?: string } = { count: 0 };
  readonly #slot: BrowserSlot;
  readonly #planned: PlannedCase;
  readonly #waiters = new Set<(error: Error) => void>();
  readonly #undo: (() => unknown)[] = [];
  readonly #deadline: NodeJS.Timeout;
  readonly #reporter: NodeJS.Timeout;
  readonly #cancel = () => this.#fail(async () => 'The run was cancelled.');
  #context: Promise<BrowserContext> | undefined;
  #failure: Promise<Error> | undefined;
  #isWedged = false;

  constructor(slot: BrowserSlot, planned: PlannedCase) {
    this.#slot = slot;
    this.#planned = planned;
    this.#deadline = setTimeout(() => this.#breakDown(this.progress.explainTimeout(slot.timeout)), slot.timeout * 1000);
    this.#reporter = setInterval(() => slot.onProgress?.(`${planned.id}: ${this.progress.describe()}`), PROGRESS_MS);
  }

  /** The page is a test's, and is measured again and again. What an instrument starts in it must go on working. */
  get isLent(): boolean {
    return this.#slot.loan !== undefined;
  }

  /** Of the page's timeout, unless that was renewed. */
  get secondsLeft(): number {
    return this.#slot.timeout - this.progress.seconds;
  }

  async open(counting: ProbeSettings['counting'], beforeLoad: () => Promise<void>): Promise<void> {
    const { site, settings, kind } = this.#planned;
    this.#slot.signal?.throwIfAborted();
    this.#slot.signal?.addEventListener('abort', this.#cancel);
    const { loan } = this.#slot;
    if (loan) {
      Object.assign(this, { page: loan.page, client: loan.client, loads: loan.loads });
      this.#watchPage();
      return this.guard(loan.begin(this, counting, beforeLoad));
    }
    const browser = await this.guard(this.#slot.get());
    const gone = () =>
      this.#breakDown('The browser closed or was killed while this case ran. Check the memory, and run again.');
    browser.on('disconnected', gone);
    this.#undo.push(() => browser.off('disconnected', gone));
    const { network } = this.#slot;
    const { origin } = new URL(site.url);
    this.#context = browser.createBrowserContext(await network?.contextOptions(origin));
    const page = await this.guard((await this.guard(this.#context)).newPage());
    this.page = page;
    this.client = await this.guard(page.createCDPSession());
    this.loads = new Loads(page);
    watchForeignCode(page, site);
    const blocker = (await network?.socketBlocker()) ?? '';
    const script =
      blocker +
      probeScript({
        counting,
        kind,
        allowsBlank: allows(settings, 'blank'),
        isHeaded: this.#slot.settings.headed,
      });
    this.#watchPage();
    page.setDefaultTimeout(0);
    const listener = {
      report: (fault: Fault) => this.report(fault),
      note: (text: string) => void this.loads.notes.push(text),
      leaves: (url: string, isSent: boolean) => {
        this.loads.hasLeftOrigin = true;
        if (isSent) this.loads.live.add(url);
      },
    };
    watchSurroundings(page, origin, listener.report, site.login);
    await this.guard(
      Promise.all([
        watchFaults(page, this.client, listener.report),
        network && new Interceptor(network, origin, listener, site.login).attach(page, this.client),
        injectEverywhere(page, script, counting !== undefined),
        page.setViewport({ ...settings.viewport, deviceScaleFactor: settings.viewport.pixelRatio ?? 1 }),
        page.setBypassServiceWorker(true),
        page.emulateTimezone('UTC'),
        // A new tab gets the focus at a moment that the real clock picks, at times after its scripts have run.
        page.emulateFocusedPage(true),
      ]),
    );
    await this.guard(beforeLoad());
    await this.guard(page.goto(site.url));
    this.loads.forget();
  }

  /** Fails the page, unless its settings allow the fault. */
  report({ text, remedy, ...place }: Fault): void {
    this.loggedGlError ||= text.startsWith('Invalid WebGL call');
    if (allowsMessage(this.#planned.settings, text)) return;
    this.#fail(async () => {
      const position = place.position ?? (await place.findPosition?.());
      const found =
        position && (await resolverFor(this.#planned.site).locate(position.url, position.line, position.column));
      // An engine logs a shader's compile errors there, ahead of the invalid call that follows from them.
      const logged = this.consoleErrors.first;
      const hint = logged === undefined ? [] : [`The console's first error: ${logged}`];
      return [found ? `${text} (${found.file}:${found.line})` : text, ...hint, remedy].join('\n');
    });
  }

  /** Settles as `work` does, unless the page fails first. */
  guard<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiters.add(reject);
      const passOn = () => this.#failure?.then(reject);
      passOn();
      work
        .then(
          (result) => passOn() ?? resolve(result),
          (error) => delay(this.#failure ? 0 : CAUSE_PATIENCE_MS).then(() => passOn() ?? reject(error)),
        )
        .finally(() => this.#waiters.delete(reject));
    });
  }

  /** Calls a method of the probe's driver, and validates its reply. */
  async call<Schema extends z.ZodType>(schema: Schema, path: string, ...args: unknown[]): Promise<z.output<Schema>> {
    const asking = this.#slot.loan?.call(path, args) ?? this.page.evaluate(callProbe, path, args);
    const reply = await this.guard(asking).catch((error: Error) => {
      if (!/context was destroyed|navigated/.test(error.message)) throw error;
      throw new FramegateError(
        `The page navigated to ${this.page.url()} while it was measured. Name that page as the target.`,
      );
    });
    return validate(schema, reply, `The page's reply to ${path}`, 'Check that it does not replace built-in objects.');
  }

  /** Starts the page's timeout again, for work that the harness adds to what the user asked for. */
  renewDeadline(): void {
    this.#deadline.refresh();
  }

  /** For what an instrument has started, and a lent page must not be left with. */
  onClose(undo: () => unknown): void {
    this.#undo.push(undo);
  }

  async close(): Promise<void> {
    clearTimeout(this.#deadline);
    clearInterval(this.#reporter);
    for (const undo of this.#undo) undo();
    this.#slot.signal?.removeEventListener('abort', this.#cancel);
    // A lent page stays open, so whatever still drives it must be stopped.
    if (this.isLent) return this.#cancel();
    if (!this.#context && !this.#isWedged && this.#slot.signal?.aborted) return;
    const closing = this.#isWedged
      ? undefined
      : this.#context
          ?.then((context) => context.close())
          .then(
            () => true,
            () => false,
          );
    const isClosed = await Promise.race([closing, delay(CLOSE_PATIENCE_MS, false, { ref: false })]);
    // The GPU process may be as stuck as the page was, so the next case gets a new browser.
    if (!isClosed) await this.#slot.reset();
  }

  #watchPage(): void {
    const onCrash = () =>
      this.#breakDown('The tab crashed, most likely out of memory. Look for a leak, or make the scene smaller.');
    const onConsole = (message: ConsoleMessage) => {
      if (message.type() === 'error') this.#noteConsoleError(hideSecrets(message.text().slice(0, 4000)).slice(0, 600));
      for (const handle of message.args()) void handle.dispose();
    };
    this.page.on('error', onCrash).on('console', onConsole);
    this.#undo.push(() => this.page.off('error', onCrash).off('console', onConsole));
  }

  #noteConsoleError(text: string): void {
    if (text.startsWith('Failed to load resource') || text.includes(QUESTION_PATH)) return;
    const { count, first = text } = this.consoleErrors;
    Object.assign(this.consoleErrors, { count: count + 1, first, last: text });
  }

  #breakDown(message: string): void {
    this.#isWedged = true;
    this.#fail(async () => message);
  }

  #fail(describe: () => Promise<string>): void {
    this.#failure ??= describe().then(
      (message) => new FramegateError(message),
      (error: Error) => error,
    );
    for (const reject of this.#waiters) void this.#failure.then(reject);
  }
}
