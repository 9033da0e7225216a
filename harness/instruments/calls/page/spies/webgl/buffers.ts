import { type BufferData, rangeBytes } from '../../../../../page/graphics/byte-sizes.js';
import { countBufferUpload } from '../amounts.js';
import type { Rules } from '../spy.js';
import type { Context } from './context.js';

/** WebGL 1 ignores the offset and the length; in WebGL 2 a length of 0 means the rest. */
function upload(gl: Context, data: BufferData, offset: number, length: number): number {
  const bytes = gl.traits.isWebGl2
    ? rangeBytes(data, offset >>> 0, length >>> 0 || undefined)
    : rangeBytes(data, 0, undefined);
  countBufferUpload(gl.counters, bytes);
  return bytes;
}

export const BUFFER_RULES: Rules<Context> = {
  bufferData: {
    effect(gl, target: number, data: BufferData | number | null, _usage: number, offset: number, length: number) {
      if (data === null || data === undefined) return undefined;
      // The browser reads whatever is not binary data, a plain array included, as a size.
      const isData = typeof data === 'object' && 'byteLength' in data;
      const bytes = isData ? upload(gl, data, offset, length) : Math.trunc(data) || 0;
      return bytes >= 0 && bytes < 2 ** 31 ? gl.buffer(target >>> 0)?.resize(bytes) : undefined;
    },
  },
  bufferSubData: {
    effect(gl, _target: number, _at: number, data: BufferData, offset: number, length: number) {
      upload(gl, data, offset, length);
    },
  },
};
