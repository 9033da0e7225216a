import type { BufferData } from '../../../../page/graphics/byte-sizes.js';
import { buffers, textures } from '../spies/webgpu/resources.js';
import { urlOf } from './image-urls.js';
import type { Entry, ResourceLog } from './resource-log.js';
import type { WriteListener } from './uploads.js';

/** Follows one call that the browser has accepted. */
export type GpuFollower = (receiver: never, args: never, method: string, result: never) => void;

const BUFFER_ROLES = { storage: 0x80, uniform: 0x40, vertex: 0x20, index: 0x10 };

export const gpuEntry = (log: ResourceLog, handle: object): Entry | undefined =>
  log.entryOf(buffers.get(handle) ?? textures.get(handle)?.resource);

function describeTexture(texture: GPUTexture): Pick<Entry, 'shape' | 'picture'> {
  const { width, height, depthOrArrayLayers: depth, format, sampleCount } = texture;
  const size = [width, height, ...(depth > 1 ? [depth] : [])].join('×');
  const isPicture = depth === 1 && /^(rgba|bgra)8unorm/.test(format);
  return {
    shape: `${size} ${format} texture${sampleCount > 1 ? ` with ${sampleCount} samples` : ''}`,
    picture: isPicture ? { width, height, isDecoded: false } : undefined,
  };
}

/** Keeps the log of WebGPU's textures and buffers. */
export function followGpuResources(log: ResourceLog, writes?: WriteListener): Record<string, GpuFollower> {
  function fillTexture(method: string, to: GPUTexelCopyTextureInfo, data: object, extent: unknown, how: unknown) {
    const entry = gpuEntry(log, to.texture);
    if (!entry) return;
    log.upload(entry, method, data, urlOf(data));
    if (entry.picture) entry.picture.isDecoded = 'naturalWidth' in data || 'close' in data;
    const [origin, size] = [Object(to.origin), Object(extent)];
    const start = origin[1] ?? origin.y ?? 0;
    const end = start + (size[1] ?? size.height ?? 1);
    const layout = JSON.stringify([to, extent, how]);
    writes?.upload({ entry, data, layer: `${to.mipLevel ?? 0}`, start, end, layout }, log.uploaded);
  }

  return {
    createBuffer(_device, _args, method, buffer: GPUBuffer) {
      const [role] = Object.entries(BUFFER_ROLES).find(([, bit]) => buffer.usage & bit) ?? [];
      const resource = buffers.get(buffer);
      const shape = role ? `${role} buffer` : 'buffer';
      if (resource) log.allocate(resource, method, { kind: 'buffer', shape, label: buffer.label || undefined });
    },
    createTexture(_device, _args, method, texture: GPUTexture) {
      const { resource } = textures.get(texture) ?? {};
      const label = texture.label || undefined;
      if (resource) log.allocate(resource, method, { kind: 'texture', ...describeTexture(texture), label });
    },
    writeBuffer(_queue, [buffer, start, data, offset = 0]: [GPUBuffer, number, BufferData, number?], method) {
      const entry = gpuEntry(log, buffer);
      if (!entry) return;
      log.upload(entry, method, data);
      const [from, length] = [offset * (data.BYTES_PER_ELEMENT ?? 1), log.uploaded];
      writes?.upload({ entry, data, from, length, layer: '', start, end: start + length, layout: '' }, length);
    },
    unmap(buffer: GPUBuffer, _args, method) {
      const entry = gpuEntry(log, buffer);
      if (entry) log.upload(entry, method);
      writes?.overwrite(entry);
    },
    writeTexture: (_queue, [to, data, layout, extent]: Parameters<GPUQueue['writeTexture']>, method) =>
      fillTexture(method, to, data, extent, layout),
    copyExternalImageToTexture(_queue, args: Parameters<GPUQueue['copyExternalImageToTexture']>, method) {
      const [{ source, origin, flipY }, to, extent] = args;
      fillTexture(method, to, source, extent, [origin, flipY]);
    },
  };
}
