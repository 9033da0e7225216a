import { type FrameRange, STALE_SIGNAL } from '../model/stale-signal.js';
import type { Tab } from './tab.js';

/** Listens for a page's word that it, or an instrument in it, has needed pixels that were not drawn or not kept. */
export class StalePixels {
  readonly needed: FrameRange[] = [];
  #onMisled: (() => void) | undefined;
  readonly #misled = new Promise<void>((resolve) => {
    this.#onMisled = resolve;
  });

  watch({ page }: Tab): void {
    page.on('console', (message) => {
      const text = message.type() === 'debug' ? message.text() : '';
      if (!text.startsWith(STALE_SIGNAL)) return;
      const [first = 0, last] = text.match(/\d+/g)?.map(Number) ?? [];
      this.needed.push(last === undefined ? [first] : [first, last]);
      if (last === undefined) this.#onMisled?.();
    });
  }

  /** Gives up on `work` once the page itself has read such pixels, since nothing that it does then can be trusted. */
  unlessMisled<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return Promise.race([work, this.#misled.then(() => undefined)]);
  }
}
