import { real } from './real.js';

const post = MessagePort.prototype.postMessage as (this: MessagePort, message: unknown) => void;
const listen = EventTarget.prototype.addEventListener;

const turns = new MessageChannel();
const waiting: (() => void)[] = [];
turns.port1.onmessage = () => waiting.shift()?.();

/** Lets the browser run the tasks that it has queued. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    post.call(turns.port2, null);
  });
}

const batches = new MessageChannel();
batches.port1.start();

/**
 * Runs callbacks as the browser runs a frame's: in one task, with microtasks drained after each, and with an
 * exception reported without stopping the rest. Listeners of one real event get all three. Resolves to the time taken.
 */
export function runInOneTask(callbacks: readonly (() => void)[]): Promise<number> {
  return new Promise((resolve) => {
    let start = 0;
    const begin = () => {
      start = real.now();
    };
    for (const listener of [begin, ...callbacks, () => resolve(real.now() - start)]) {
      listen.call(batches.port1, 'message', listener, { once: true });
    }
    post.call(batches.port2, null);
  });
}

/** A hidden frame never paints, so the wait is bounded. */
const PAINT_PATIENCE_MS = 1000;

/** Waits until the browser has presented the canvases and run layout and its observers. A nested worker cannot. */
export async function nextPaint(): Promise<void> {
  await new Promise<void>((resolve) => {
    const timer = real.setTimeout(resolve, PAINT_PATIENCE_MS);
    real.requestAnimationFrame(() => {
      real.clearTimeout(timer);
      resolve();
    });
  }).catch(() => {});
  await nextTask();
}
