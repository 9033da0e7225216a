import { STALE_SIGNAL } from '../../model/stale-signal.js';
import type { Canvas } from './surfaces.js';

const NEVER = Number.POSITIVE_INFINITY;
const { stringify } = JSON;
const log = console.debug.bind(console);

/** Whether an instrument will look at what the current frame draws, and how to ask for a frame that is over. */
export class PixelDemand {
  /** The number of the current frame, the same in every realm. It is 0 before the first. */
  frame = 0;
  /** It holds before the first frame. */
  isRequired = true;
  /** Whether that goes for the draws that are only shown, and which no other draw reads. */
  isCanvasRequired = true;
  /** Nothing more is looked at, so even a first draw is skipped. On SwiftShader, that spares compiling its pipeline. */
  isOver = false;
  /** The debugger may stop in mid-frame. The browser then presents, which destroys a WebGPU canvas's texture. */
  mayPause = false;
  /** What each WebGL or WebGPU canvas holds, where that is followed. */
  readonly canvases = new WeakMap<Canvas, { staleSince: number }>();
  #missed = { first: NEVER, last: NEVER };

  get hasMissed(): boolean {
    return this.#missed.first !== NEVER;
  }

  beginFrame(frame: number): void {
    this.frame = frame;
    this.isRequired = false;
    this.isCanvasRequired = false;
  }

  /** From now until the frame ends, draws must really reach their targets: all, or those that other draws may read. */
  require(targets: 'all' | 'inputs' = 'all'): void {
    this.isRequired = true;
    this.isCanvasRequired ||= targets === 'all';
  }

  /**
   * Has the case loaded again, with these frames drawn in full. A `first` of Infinity asks for nothing. Without a `last`,
   * the page itself has been misled, and this load ends. The console reaches Node even if the page then throws or hangs.
   */
  miss(first: number, last = NEVER): void {
    if (first === NEVER || (first >= this.#missed.first && last <= this.#missed.last)) return;
    this.#missed = { first, last };
    log(STALE_SIGNAL + stringify(last === NEVER ? [first] : [first, last]));
  }
}
