/** An action's length is not known beforehand, so it is sampled at this interval, and more thinly as it goes on. */
const ACTION_INTERVAL = 8;
const EVENLY_UNTIL = 64;

/** Whether every draw of a measured frame is metered. `frames` is how many there will be, where that is known. */
export function isFullFrame(measured: number, frames: number | undefined): boolean {
  if (frames !== undefined) return measured === 0 || measured === frames >> 1 || measured === frames - 1;
  const interval = measured <= EVENLY_UNTIL ? ACTION_INTERVAL : 2 ** (29 - Math.clz32(measured));
  return measured % interval === 0;
}
