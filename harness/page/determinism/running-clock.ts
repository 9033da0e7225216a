// Lets a page that slices its work by the clock do so, and keeps each slice to a frame of its own.
import { patch } from '../hooks/patch.js';
import type { Clock } from './clock.js';

/**
 * From now on each read moves the clock. A browser may draw between two tasks, so the task that a slice asks for waits
 * for the next frame. The clock does that for timers, and this for the other ways to yield.
 */
export function runClock(clock: Clock, msPerRead: number): void {
  clock.msPerRead = msPerRead;
  const nextFrame = () => new Promise<void>((resolve) => void clock.setTimer(resolve, 0, false));
  const defer = (path: string, name: string, { givesPromise = false } = {}) =>
    patch(
      path,
      name,
      (original) =>
        function (...args) {
          if (!clock.hasRunSlice) return original.apply(this, args);
          const later = nextFrame().then(() => original.apply(this, args));
          return givesPromise ? later : undefined;
        },
    );
  defer('MessagePort.prototype', 'postMessage');
  if (typeof document !== 'undefined') defer('globalThis', 'postMessage');
  for (const name of ['yield', 'postTask']) defer('Scheduler.prototype', name, { givesPromise: true });
}
