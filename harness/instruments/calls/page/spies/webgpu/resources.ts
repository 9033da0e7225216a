import { mipChainBytes, mipSize, sourceBytes } from '../../../../../page/graphics/byte-sizes.js';
import { blockOf } from '../../../../../page/graphics/webgpu-formats.js';
import { countBufferUpload } from '../amounts.js';
import { type Counters, SLOT } from '../counters.js';
import { type LiveResources, Resource } from '../live-resources.js';
import { each, type Rules } from '../spy.js';
import { beginBundle } from './encoders.js';
import { attachmentSizes, type Size } from './pass.js';

const MAP_WRITE = 0x2;

class Buffer extends Resource {
  /** Whether the current or next mapping is one that the GPU will read. */
  mapsForWriting = false;
  canMapForWriting = false;
  /** The bytes handed out by the current mapping, if any were. */
  mappedBytes: number | undefined;
}

interface Texture extends Size {
  counters: Counters;
  /** Absent for a canvas texture, which is not the page's to make or free. */
  resource?: Resource;
}

export const buffers = new WeakMap<object, Buffer>();
export const textures = new WeakMap<object, Texture>();
/** Query sets and resource tables. */
export const destroyables = new WeakMap<object, Resource>();

function countObject({ counters }: { counters: Counters }, object?: object): object | undefined {
  counters.add(SLOT.objectsCreated, 1);
  return object;
}

const holdsVideo = ({ resource }: GPUBindGroupEntry) => resource instanceof GPUExternalTexture;

function addTexture(texture: GPUTexture, counters: Counters, resource?: Resource): void {
  const shadow = { counters, resource, width: texture.width, height: texture.height };
  textures.set(texture, shadow);
  attachmentSizes.set(texture, shadow);
}

export const DEVICE_RULES: Rules<LiveResources> = {
  createBuffer: {
    made(live, handle: GPUBuffer) {
      const buffer = new Buffer(live, handle);
      buffer.canMapForWriting = (handle.usage & MAP_WRITE) !== 0;
      buffer.mapsForWriting = buffer.canMapForWriting || handle.mapState === 'mapped';
      buffer.resize(handle.size);
      buffers.set(handle, buffer);
      return handle;
    },
  },
  createTexture: {
    made(live, texture: GPUTexture) {
      const size = [texture.width, texture.height, texture.depthOrArrayLayers] as const;
      const bytes = mipChainBytes(blockOf(texture.format), size, texture.mipLevelCount, texture.dimension === '3d');
      const resource = new Resource(live, texture);
      resource.resize(bytes * texture.sampleCount);
      addTexture(texture, live.counters, resource);
      return texture;
    },
  },
  ...each<LiveResources>('createQuerySet createResourceTable', {
    made(live, handle: object) {
      destroyables.set(handle, new Resource(live, handle));
      return handle;
    },
  }),
  ...each('createBindGroupLayout createPipelineLayout createSampler', { made: countObject }),
  createBindGroup: {
    made(live, group: object, { entries }: GPUBindGroupDescriptor) {
      if (Array.isArray(entries) && entries.some(holdsVideo)) live.counters.singleUse++;
      return countObject(live, group);
    },
  },
  importExternalTexture: {
    made(live, texture: object) {
      live.counters.singleUse++;
      return countObject(live, texture);
    },
  },
  createShaderModule: {
    counts: 'shaderCompiles',
    made(live, module: GPUShaderModule, { code }: GPUShaderModuleDescriptor) {
      live.counters.add(SLOT.shaderBytes, sourceBytes(code));
      return countObject(live, module);
    },
  },
  ...each('createRenderPipeline createComputePipeline', { counts: 'pipelines', made: countObject }),
  ...each<LiveResources>('createRenderPipelineAsync createComputePipelineAsync', {
    counts: 'pipelines',
    effect: (live) => countObject(live),
  }),
  createRenderBundleEncoder: { made: (live, encoder: object) => beginBundle(live.counters, encoder) },
  destroy: { effect: (live) => live.close() },
  ...each('createCommandEncoder pushErrorScope popErrorScope'),
};

export const DESTROYABLE_RULES: Rules<Resource> = { destroy: { effect: (resource) => resource.delete() } };

export const BUFFER_RULES: Rules<Buffer> = {
  ...DESTROYABLE_RULES,
  mapAsync: {},
  getMappedRange: {
    made(buffer, range: ArrayBuffer) {
      if (buffer.mapsForWriting) buffer.mappedBytes = (buffer.mappedBytes ?? 0) + range.byteLength;
    },
  },
  unmap: {
    effect(buffer) {
      if (buffer.mappedBytes !== undefined && !buffer.deleted)
        countBufferUpload(buffer.live.counters, buffer.mappedBytes);
      buffer.mappedBytes = undefined;
      buffer.mapsForWriting = buffer.canMapForWriting;
    },
  },
};

export const TEXTURE_RULES: Rules<Texture> = {
  createView: {
    made(texture, view: GPUTextureView, descriptor?: GPUTextureViewDescriptor | null) {
      const level = descriptor?.baseMipLevel ?? 0;
      attachmentSizes.set(view, { width: mipSize(texture.width, level), height: mipSize(texture.height, level) });
      return texture.resource && countObject(texture, view);
    },
  },
  destroy: { effect: (texture) => texture.resource?.delete() },
};

export const CANVAS_RULES: Rules<Counters> = {
  getCurrentTexture: { made: (counters, texture: GPUTexture) => addTexture(texture, counters) },
  ...each('configure unconfigure getConfiguration'),
};
