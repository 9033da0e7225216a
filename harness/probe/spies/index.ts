import type { Tally } from '../tally.js';
import { spyOnWebGl } from './webgl/index.js';
import { spyOnWebGpu } from './webgpu/index.js';

/** Counts this realm's WebGL and WebGPU calls into `tally`. Call it once, before any context or device is made. */
export function installSpies(tally: Tally): void {
  spyOnWebGl(tally);
  spyOnWebGpu(tally);
}
