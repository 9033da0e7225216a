import type { Tally } from '../../tally.js';
import { countBufferUpload, countTextureUpload } from '../amounts.js';
import { type BufferData, rangeBytes, regionBytes } from '../byte-sizes.js';
import { sequenceAt } from '../sequence.js';
import type { Rules } from '../spy.js';
import { blockOf } from './formats.js';

type Extent = Partial<GPUExtent3DDict & Record<0 | 1 | 2, number>>;

function uploadRegion(tally: Tally, { texture, aspect }: GPUTexelCopyTextureInfo, extent: Extent): void {
  const format = blockOf(aspect === 'stencil-only' ? 'stencil8' : texture.format);
  const width = extent[0] ?? extent.width ?? 0;
  const height = extent[1] ?? extent.height ?? 1;
  const depth = extent[2] ?? extent.depthOrArrayLayers ?? 1;
  countTextureUpload(tally, regionBytes(format, width >>> 0, height >>> 0, depth >>> 0));
}

export const QUEUE_RULES: Rules<Tally> = {
  submit: { counts: 'submits' },
  onSubmittedWorkDone: {},
  writeBuffer: {
    effect: (tally, _buffer: GPUBuffer, _at: number, data: BufferData, offset = 0, size?: number) =>
      countBufferUpload(tally, rangeBytes(data, Math.trunc(offset), size === undefined ? size : Math.trunc(size))),
  },
  writeTexture: {
    prepare: sequenceAt(3),
    effect: (tally, destination: GPUTexelCopyTextureInfo, _data: BufferData, _layout: object, extent: Extent) =>
      uploadRegion(tally, destination, extent),
  },
  copyExternalImageToTexture: {
    prepare: sequenceAt(2),
    effect: (tally, _source: object, destination: GPUTexelCopyTextureInfo, extent: Extent) =>
      uploadRegion(tally, destination, extent),
  },
};
