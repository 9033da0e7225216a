import type { PixelDemand } from '../graphics/pixel-demand.js';
import type { PendingWork } from '../settling/pending-work.js';
import { watchCanvasReads } from './canvas-reads.js';
import { skipWebGlDraws } from './webgl/index.js';
import { skipWebGpuPasses } from './webgpu/index.js';

/**
 * Leaves out the rasterising that nobody will probably see, and reports to `pixels` when somebody does. It goes on
 * before every other hook, so that the instruments see the page's own calls, and it sees theirs.
 */
export function skipUnseenDraws(pixels: PixelDemand, pending: PendingWork): void {
  skipWebGlDraws(pixels);
  skipWebGpuPasses(pixels, pending);
  watchCanvasReads(pixels);
}
