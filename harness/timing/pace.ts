import { sum } from 'simple-statistics';
import { FEWEST_FRAMES, type FrameWindow } from '../judge/timing-window.js';
import { FramegateError } from '../model/errors.js';
import { formatMs, plural } from '../model/format.js';

/** The pace is the quickest of this many frames in a row, so that a few that compile or load do not set it. */
export const PACE_FRAMES = 3;

/** A sample's warm-up, and its measured frames, end once they have taken this long. */
const SAMPLE_MS: FrameWindow = { warmup: 1000, measure: 300 };
/** Once a part has taken `ms`, this many frames of it are enough. */
export const SLOW_SAMPLE = { ms: 4000, warmup: 1, measure: PACE_FRAMES };

/** Whether these frames are enough for a part of a sample, whose times are only shown. */
export function isSampled(part: keyof FrameWindow, frameMs: readonly number[]): boolean {
  const ms = sum([...frameMs]);
  const fewest = ms >= SLOW_SAMPLE.ms ? SLOW_SAMPLE[part] : FEWEST_FRAMES[part];
  return frameMs.length >= fewest && ms >= SAMPLE_MS[part];
}

/** The frames are sound, but there is no time for them. */
export class TooSlowToTime extends FramegateError {
  /** `frames` is how many had been timed when that became clear. */
  constructor(
    message: string,
    readonly frames: number,
  ) {
    super(message);
  }
}

/** Throws as soon as the frames so far show that `framesLeft` more would outlast the load's timeout. */
export function checkPace(frameMs: readonly number[], framesLeft: number, secondsLeft: number): void {
  if (frameMs.length < PACE_FRAMES) return;
  const pace = Math.min(...frameMs.slice(-PACE_FRAMES));
  if (pace * framesLeft <= secondsLeft * 1000) return;
  throw new TooSlowToTime(
    `It was not timed: a frame takes ${formatMs(pace)}, so ${plural(framesLeft, 'more frame')} would outlast the timeout. Pass --counts-only to save the attempt or, for times, use --gpu hardware, raise --timeout or lower \`frames\`.`,
    frameMs.length,
  );
}
