import type { Work } from '../../../model/work.js';
import type { Stage } from './stage.js';
import type { Timed } from './stopwatch.js';

/** One round of a kernel. What it returns is kept, so that an optimiser cannot remove the work that made it. */
export type Round = () => unknown;

/**
 * A small piece of work that is timed to find prices. All kernels are fitted together, so one may do several classes
 * of work, and a class may have several kernels: its price then lies between theirs. Each class needs a kernel in which
 * it takes most of the time.
 */
export interface Kernel {
  name: string;
  /** What the instruments count for one round, in every class that takes a twentieth of its time or more. */
  work: Work;
  /** What is timed: the round's `script` (the default), its `calls` on an idle GPU, or all until it has `finished`. */
  timed?: Timed;
  /** How many times as long the same work takes in a real page. */
  inPages?: number;
  /**
   * Sets up, untimed. The round is then repeated for as long as the clock needs, so each must do the same work and keep
   * nothing. It should take 0.02 to 2 ms on a desktop, and use only what every current browser has.
   */
  start(stage: Stage): Round | Promise<Round>;
}

/** A kernel whose work is in the table of amounts. */
export type CountedKernel = Omit<Kernel, 'work'>;
