import type { CauseDigest } from './causes.js';
import type { Environment, Measurement } from './result.js';

/** What a case is judged against: its baseline, or the other side of a comparison. */
export interface Reference {
  measurement: Measurement;
  causes?: CauseDigest;
  /** The browser and system that a baseline was made with. */
  madeWith?: string;
  /** The `COUNTING_RULES` that it was made under. Absent for the first. */
  rules?: number;
  /** The name of the config file that recorded it, where that is known. */
  config?: string;
}

/** Rises when a count that was wrong is corrected. */
export const COUNTING_RULES = 2;

/** Only the major version, so that a patch release of the browser does not rewrite every baseline. */
export function madeWith({ browser, platform }: Environment): string {
  return `Chrome ${/\/(\d+)/.exec(browser)?.[1] ?? browser} on ${platform}`;
}
