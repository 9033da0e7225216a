import { type BufferData, rangeBytes, regionBytes } from '../../../../../page/graphics/byte-sizes.js';
import { blockOf } from '../../../../../page/graphics/webgpu-formats.js';
import { countBufferUpload, countTextureUpload } from '../amounts.js';
import type { Counters } from '../counters.js';
import { countElementUpload } from '../element-uploads.js';
import { sequenceAt } from '../sequence.js';
import type { Rules } from '../spy.js';

type Extent = Partial<GPUExtent3DDict & Record<0 | 1 | 2, number>>;

function uploadRegion(counters: Counters, { texture, aspect }: GPUTexelCopyTextureInfo, extent: Extent): void {
  const format = blockOf(aspect === 'stencil-only' ? 'stencil8' : texture.format);
  const width = extent[0] ?? extent.width ?? 0;
  const height = extent[1] ?? extent.height ?? 1;
  const depth = extent[2] ?? extent.depthOrArrayLayers ?? 1;
  countTextureUpload(counters, regionBytes(format, width >>> 0, height >>> 0, depth >>> 0));
}

export const QUEUE_RULES: Rules<Counters> = {
  submit: { counts: 'submits' },
  onSubmittedWorkDone: {},
  writeBuffer: {
    effect: (counters, _buffer: GPUBuffer, _at: number, data: BufferData, offset = 0, size?: number) =>
      countBufferUpload(counters, rangeBytes(data, Math.trunc(offset), size === undefined ? size : Math.trunc(size))),
  },
  writeTexture: {
    prepare: sequenceAt(3),
    effect: (counters, destination: GPUTexelCopyTextureInfo, _data: BufferData, _layout: object, extent: Extent) =>
      uploadRegion(counters, destination, extent),
  },
  drawElementImageToTexture: {
    effect: (counters, { source }: { source: HTMLElement }, { size }: { size?: Extent }) =>
      countElementUpload(counters, source, { width: size?.[0] ?? size?.width, height: size?.[1] ?? size?.height }),
  },
  copyExternalImageToTexture: {
    prepare: sequenceAt(2),
    effect: (counters, _source: object, destination: GPUTexelCopyTextureInfo, extent: Extent) =>
      uploadRegion(counters, destination, extent),
  },
};
