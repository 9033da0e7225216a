import { mipSize } from '../../../../page/graphics/byte-sizes.js';
import { blockOf } from '../../../../page/graphics/webgpu-formats.js';
import { canCopy, describeTexture, type Resource } from './additions.js';

/** Encodes and submits commands on their own, so that an error in them spoils nothing else. */
export function submitAlone<Result>(device: GPUDevice, encode: (encoder: GPUCommandEncoder) => Result): Result {
  const encoder = device.createCommandEncoder();
  const result = encode(encoder);
  device.queue.submit([encoder.finish()]);
  return result;
}

function copyTexture(encoder: GPUCommandEncoder, from: GPUTexture, to: GPUTexture): void {
  const block = blockOf(from.format);
  for (let mipLevel = 0; mipLevel < from.mipLevelCount; mipLevel++) {
    const whole = (side: number, unit: number) => Math.ceil(mipSize(side, mipLevel) / unit) * unit;
    const depth = from.dimension === '3d' ? whole(from.depthOrArrayLayers, 1) : from.depthOrArrayLayers;
    const size = [whole(from.width, block.width), whole(from.height, block.height), depth];
    encoder.copyTextureToTexture({ texture: from, mipLevel }, { texture: to, mipLevel }, size);
  }
}

function copy(device: GPUDevice, from: Resource, to: Resource): void {
  submitAlone(device, (encoder) => {
    if (from instanceof GPUTexture) copyTexture(encoder, from, to as GPUTexture);
    else encoder.copyBufferToBuffer(from, 0, to as GPUBuffer, 0, from.size - (from.size % 4));
  });
}

function twinOf(device: GPUDevice, resource: Resource): Resource {
  if (resource instanceof GPUBuffer) {
    return device.createBuffer({ size: resource.size, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
  }
  const usage = resource.usage | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
  return device.createTexture({ ...describeTexture(resource), usage });
}

/** Runs `work`, and then puts back each resource that it passed to `save` before writing to it. */
export function withUndo(device: GPUDevice, work: (save: (resources: Iterable<Resource>) => void) => void): void {
  const saved = new Map<Resource, Resource>();
  try {
    work((resources) => {
      for (const resource of resources) {
        if (saved.has(resource) || !canCopy(resource)) continue;
        const twin = twinOf(device, resource);
        copy(device, resource, twin);
        saved.set(resource, twin);
      }
    });
  } finally {
    for (const [resource, twin] of saved) {
      copy(device, twin, resource);
      twin.destroy();
    }
  }
}
