import { type BufferData, rangeBytes } from '../../../../page/graphics/byte-sizes.js';
import { pixelFormat } from '../../../../page/graphics/webgl-formats.js';
import type { Context, Contexts } from './context.js';
import type { Images } from './images.js';
import type { Targets } from './targets.js';

type N = number;
export type BlitArguments = [N, N, N, N, x0: N, y0: N, x1: N, y1: N, mask: N, filter: N];

const span = (a: N, b: N, limit: N) => Math.max(0, Math.min(Math.max(a, b), limit) - Math.max(Math.min(a, b), 0));

/** Counts the bytes that copies write, and the storage of buffers. `Images` counts what concerns whole images. */
export function meterCopies(contexts: Contexts, images: Images, targets: Targets): void {
  const on = <Args>(name: string, bytes: (context: Context, args: Args) => number) =>
    contexts.on(name, (context, args: Args) => contexts.meter.addBytes('copyBytes', bytes(context, args), name));

  on('readPixels', (_, [, , width, height, format, type]: [N, N, N, N, N, N]) => {
    return (width | 0) * (height | 0) * pixelFormat(format, type).bytes;
  });
  on('copyBufferSubData', (_, [, , , , size]: [N, N, N, N, N]) => Math.trunc(size));
  on('getBufferSubData', (_, [, , data, offset, length]: [N, N, BufferData, N, N]) =>
    rangeBytes(data, offset >>> 0, length >>> 0 || undefined),
  );
  for (const name of ['copyTexSubImage2D', 'copyTexSubImage3D']) {
    on(name, ({ gl }, [target, level, ...rest]: [N, N, ...N[]]) => {
      const [width = 0, height = 0] = rest.slice(-2);
      return (width | 0) * (height | 0) * (images.bound(gl, target, level)?.format.bytes ?? 0);
    });
  }
  on('blitFramebuffer', (context, [, , , , x0, y0, x1, y1, mask]: BlitArguments) => {
    const { COLOR_BUFFER_BIT } = context.gl;
    const { width = 0, height = 0, colour, tests } = targets.current(context) ?? {};
    const colourBytes = (mask & COLOR_BUFFER_BIT && colour?.format.bytes) || 0;
    const depthBytes = (mask & ~COLOR_BUFFER_BIT && tests?.image.format.bytes) || 0;
    return span(x0 | 0, x1 | 0, width) * span(y0 | 0, y1 | 0, height) * (colourBytes + depthBytes);
  });

  contexts.on('bufferData', ({ isWebGl2 }, [, data, , offset, length]: [N, BufferData | N | null, N, N, N]) => {
    const isData = typeof data === 'object' && data !== null && 'byteLength' in data;
    const [from, count] = isWebGl2 ? [offset >>> 0, length >>> 0 || undefined] : [0, undefined];
    contexts.meter.addBytes('bytesAllocated', isData ? rangeBytes(data, from, count) : Number(data), 'bufferData');
  });
}
