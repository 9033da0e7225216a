// Taking a canvas's texture makes the browser present it, which costs more than a light frame does, and the next frame
// must wait for that. So in a frame that nobody will probably see, the page gets an ordinary texture instead.

import { originalsOf } from '../../graphics/common/interceptor.js';
import type { PixelDemand } from '../../graphics/pixel-demand.js';
import { webgpu } from '../../graphics/webgpu/methods.js';
import { configurations } from '../../graphics/webgpu/objects.js';
import { canvasContents } from '../images/contents.js';
import type { ImageFlow } from '../images/image-flow.js';
import { addCanvasTexture } from './images.js';

const standIns = new WeakSet<object>();
export const isStandIn = (texture: object): boolean => standIns.has(texture);

/** Without `flowOf`, nothing is skipped, and only a frame that may pause gets one. */
export function handOutStandIns(pixels: PixelDemand, flowOf?: (device: GPUDevice) => ImageFlow): void {
  /** What each context has handed out in `frame`. */
  const current = new Map<GPUCanvasContext, GPUTexture>();
  let frame = pixels.frame;

  const expire = (context: GPUCanvasContext) => {
    const texture = current.get(context);
    if (texture && isStandIn(texture)) originalsOf(texture).destroy();
    current.delete(context);
  };
  const expireOld = () => {
    if (frame !== pixels.frame) for (const context of current.keys()) expire(context);
    frame = pixels.frame;
  };
  /** The canvas lacks even what was really drawn to a stand-in. */
  const markStale = () => {
    // No load could do better, and nothing is measured in such a frame.
    if (pixels.mayPause) return;
    for (const [{ canvas }, texture] of current) {
      const contents = canvasContents(canvas, pixels);
      if (isStandIn(texture)) contents.staleSince = Math.min(contents.staleSince, frame);
    }
  };

  function standInFor(context: GPUCanvasContext): GPUTexture | undefined {
    const { width, height } = context.canvas;
    const known = current.get(context);
    if (known?.width === width && known.height === height) return isStandIn(known) ? known : undefined;
    expire(context);
    const { device, ...format } = configurations.get(context) ?? {};
    if (!device) return undefined;
    if (!pixels.mayPause && !flowOf?.(device).canSkip([canvasContents(context.canvas, pixels)])) return undefined;
    const texture = originalsOf(device).createTexture({ ...format, size: [width, height] } as GPUTextureDescriptor);
    standIns.add(texture);
    return texture;
  }

  webgpu.on('getCurrentTexture', {
    replace: (proceed) =>
      function (this: GPUCanvasContext) {
        expireOld();
        const texture = (configurations.has(this) && standInFor(this)) || (proceed.call(this) as GPUTexture);
        current.set(this, texture);
        addCanvasTexture(texture, canvasContents(this.canvas, pixels));
        markStale();
        return texture;
      },
  });
  webgpu.on('configure unconfigure', { after: expire });
  webgpu.on('submit', { before: expireOld, after: markStale });
}
