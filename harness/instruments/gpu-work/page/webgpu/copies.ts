// Counts the bytes that are copied and allocated, and keeps the copies among an encoder's commands.
import { mipChainBytes, regionBytes } from '../../../../page/graphics/byte-sizes.js';
import { blockOf } from '../../../../page/graphics/webgpu-formats.js';
import { listen } from '../meter/listen.js';
import type { Meter } from '../meter/meter.js';
import { type CopyCommand, sizeOf } from './commands.js';
import { copyRows, copyTexels, extentOf } from './descriptors.js';
import { viewOf } from './objects.js';
import { recordings } from './recording.js';

type Rows = GPUTexelCopyBufferInfo;
type Texels = GPUTexelCopyTextureInfo;
type Copy = Pick<CopyCommand, 'args' | 'from' | 'to'> & { bytes: number };

function texelBytes({ texture: { format, sampleCount }, aspect }: Texels, size: GPUExtent3D): number {
  const part =
    aspect === 'stencil-only' ? 'stencil8' : aspect === 'depth-only' ? format.replace('-stencil8', '') : format;
  return regionBytes(blockOf(part as GPUTextureFormat), ...extentOf(size)) * sampleCount;
}

/** The offsets and the size may be left out. */
function bufferCopy(...args: [GPUBuffer, ...(GPUBuffer | number | undefined)[]]): Copy {
  const [from, ...rest] = args;
  const [offset, to, , size] = rest[0] instanceof GPUBuffer ? [0, rest[0], 0, rest[1]] : rest;
  return { args, from, to: to as GPUBuffer, bytes: Number(size ?? from.size - Number(offset)) };
}

const COPIES: Record<string, (...args: never[]) => Copy> = {
  copyBufferToBuffer: bufferCopy,
  clearBuffer: (...args: [GPUBuffer]) => ({ args, from: undefined, to: args[0], bytes: 0 }),
  copyBufferToTexture: (from: Rows, to: Texels, size: GPUExtent3D) => ({
    args: [copyRows(from), copyTexels(to), extentOf(size)],
    from: from.buffer,
    to: to.texture,
    bytes: texelBytes(to, size),
  }),
  copyTextureToBuffer: (from: Texels, to: Rows, size: GPUExtent3D) => ({
    args: [copyTexels(from), copyRows(to), extentOf(size)],
    from: from.texture,
    to: to.buffer,
    bytes: texelBytes(from, size),
  }),
  copyTextureToTexture: (from: Texels, to: Texels, size: GPUExtent3D) => ({
    args: [copyTexels(from), copyTexels(to), extentOf(size)],
    from: from.texture,
    to: to.texture,
    bytes: texelBytes(to, size),
  }),
};

function resolvedBytes({ colorAttachments }: GPURenderPassDescriptor): number {
  let bytes = 0;
  for (const attachment of colorAttachments) {
    const view = attachment?.resolveTarget && viewOf(attachment.resolveTarget);
    if (view) bytes += texelBytes(view, sizeOf(view));
  }
  return bytes;
}

export function observeCopies(meter: Meter): void {
  for (const [method, describe] of Object.entries(COPIES)) {
    listen(meter, 'GPUCommandEncoder.prototype', method, (encoder: object, args: never[]) => {
      const { bytes, ...copy } = describe(...args);
      meter.addBytes('copyBytes', bytes, method);
      recordings.get(encoder)?.commands.push({ kind: 'copy', method, ...copy });
    });
  }
  listen(meter, 'GPUCommandEncoder.prototype', 'beginRenderPass', (_, [descriptor]: [GPURenderPassDescriptor]) =>
    meter.addBytes('copyBytes', resolvedBytes(descriptor), 'beginRenderPass'),
  );
  listen(meter, 'GPUDevice.prototype', 'createBuffer', (_device, _, { size }: GPUBuffer) =>
    meter.addBytes('bytesAllocated', size, 'createBuffer'),
  );
  listen(meter, 'GPUDevice.prototype', 'createTexture', (_device, _, texture: GPUTexture) => {
    const size = [texture.width, texture.height, texture.depthOrArrayLayers] as const;
    const bytes = mipChainBytes(blockOf(texture.format), size, texture.mipLevelCount, texture.dimension === '3d');
    meter.addBytes('bytesAllocated', bytes * texture.sampleCount, 'createTexture');
  });
}
