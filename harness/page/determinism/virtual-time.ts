import { patch } from '../hooks/patch.js';
import type { Clock } from './clock.js';
import { installVirtualDates } from './virtual-dates.js';

const IDLE_MS = 10;
/** Idle work holds up no frame, so a running clock gives it less time than a hitch that fails. */
const RUNNING_IDLE_MS = 6;

/** Puts the realm's timers, animation frames and clocks on the virtual clock. */
export function installVirtualTime(clock: Clock): void {
  const now = () => clock.now();
  const replace = <Args extends unknown[]>(names: string[], call: (...args: Args) => unknown) => {
    for (const name of names) patch('globalThis', name, () => call.bind(undefined));
  };
  const timer =
    (repeats: boolean) =>
    (handler: TimerHandler, delay?: number, ...args: unknown[]) => {
      const callback = typeof handler === 'function' ? handler : new Function(handler);
      return clock.setTimer(() => callback.apply(globalThis, args), Math.max(0, Number(delay) || 0), repeats);
    };
  replace(['setTimeout'], timer(false));
  replace(['setInterval'], timer(true));
  replace(['clearTimeout', 'clearInterval', 'cancelIdleCallback'], (id) => clock.clearTimer(Number(id)));
  replace(['requestAnimationFrame', 'webkitRequestAnimationFrame'], (callback: FrameRequestCallback) =>
    clock.requestFrame(callback),
  );
  replace(['cancelAnimationFrame', 'webkitCancelAnimationFrame'], (id) => clock.cancelFrame(Number(id)));
  replace(['requestIdleCallback'], (callback: IdleRequestCallback) => {
    const run = () => {
      const end = now() + (clock.msPerRead > 0 ? RUNNING_IDLE_MS : IDLE_MS);
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - now()) });
    };
    return clock.setTimer(run, IDLE_MS, false);
  });
  installVirtualDates(now);
}
