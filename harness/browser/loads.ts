import { setTimeout as delay } from 'node:timers/promises';
import type { HTTPRequest, Page } from 'puppeteer-core';
import { QUESTION_PATH } from '../model/question.js';
import { urlName } from '../model/url-names.js';

/** The probe follows fetches itself, to the end of the body. Streams never end. */
const AWAITED = new Set(['document', 'script', 'stylesheet', 'image', 'font', 'other']);
const PATIENCE_MS = 20_000;
/** A script compiles off the main thread after it has arrived, and nothing reports when that is over. */
const COMPILE_GRACE_MS = 50;

/** What the document itself is loading, which no script in the page can see. */
export class Loads {
  readonly notes: string[] = [];
  /** How many requests of any kind have begun. */
  requests = 0;
  /** Whether it has asked another origin for anything, and the URLs that were really sent there. */
  hasLeftOrigin = false;
  readonly live = new Set<string>();
  /** The URLs of its scripts and documents. */
  readonly scripts = new Set<string>();
  readonly #pending = new Set<HTTPRequest>();
  #finished: string[] = [];
  #onFinish: (() => void) | undefined;

  constructor(page: Page) {
    page.on('request', (request) => {
      // Naming a URL notes its secrets, so that they are hidden wherever the page repeats them.
      if (request.url().startsWith('http')) urlName(request.url());
      if (request.url().startsWith('http') && !request.url().includes(QUESTION_PATH)) this.requests++;
      if (/^(script|document)$/.test(request.resourceType())) this.scripts.add(request.url());
      // The probe waits for a worker's own script, which is never reported as loaded if it is terminated early.
      const isFromWorker = page.workers().some(({ client }) => client === request.client);
      const isWorker = request.resourceType() === 'script' && request.initiator()?.type === 'other' && !isFromWorker;
      if (AWAITED.has(request.resourceType()) && !isWorker) this.#pending.add(request);
    });
    const finish = (request: HTTPRequest) => {
      if (this.#pending.delete(request)) this.#finished.push(request.resourceType());
      this.#onFinish?.();
    };
    page.on('requestfinished', finish).on('requestfailed', finish);
    page.on('workerdestroyed', ({ client }) => {
      for (const request of this.#pending) if (request.client === client) finish(request);
    });
  }

  /** Forgets the loads that have finished, when the page is known to have dealt with them. */
  forget(): void {
    this.#finished = [];
  }

  /** Waits until nothing is loading. Resolves to whether anything has loaded since the last call. */
  async idle(): Promise<boolean> {
    while (this.#pending.size > 0) await this.#progress();
    const finished = this.#finished.splice(0);
    if (finished.includes('script')) await delay(COMPILE_GRACE_MS);
    return finished.length > 0;
  }

  #progress(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        for (const request of this.#pending) {
          this.notes.push(
            `${urlName(request.url()).slice(0, 200)} was still loading after ${PATIENCE_MS / 1000} s, so the clock went on without it.`,
          );
        }
        this.#pending.clear();
        resolve();
      }, PATIENCE_MS).unref();
      this.#onFinish = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
