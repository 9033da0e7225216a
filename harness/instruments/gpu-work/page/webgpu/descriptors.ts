// Pages reuse and change their descriptors, so what is needed later is copied out during the call.

/** Only the named members are read: a descriptor may be an instance of a class, with anything else on it. */
export function pick<Source, Key extends keyof Source>(source: Source, ...keys: Key[]): Pick<Source, Key> {
  const copy = {} as Pick<Source, Key>;
  for (const key of keys) copy[key] = source[key];
  return copy;
}

/** The descriptor with one member replaced. It is neither changed nor spread. */
export function withMember<Descriptor extends object>(
  descriptor: Descriptor,
  name: string,
  value: unknown,
): Descriptor {
  return new Proxy({}, { get: (_, key) => (key === name ? value : Reflect.get(descriptor, key)) }) as Descriptor;
}

export type Extent = [width: number, height: number, depth: number];

export function extentOf(size: GPUExtent3D): Extent {
  const [width = 0, height = 1, depth = 1] =
    Symbol.iterator in size ? size : [size.width, size.height, size.depthOrArrayLayers];
  return [width, height, depth];
}

export function copyTexels(texels: GPUTexelCopyTextureInfo): GPUTexelCopyTextureInfo {
  const { origin = [] } = texels;
  const corner = Symbol.iterator in origin ? [...origin] : pick(origin, 'x', 'y', 'z');
  return { ...pick(texels, 'texture', 'mipLevel', 'aspect'), origin: corner };
}

export function copyRows(rows: GPUTexelCopyBufferInfo): GPUTexelCopyBufferInfo {
  return pick(rows, 'buffer', 'offset', 'bytesPerRow', 'rowsPerImage');
}

export function copyColor(color: GPUColor): GPUColor {
  return Symbol.iterator in color ? [...color] : pick(color, 'r', 'g', 'b', 'a');
}

export function copyLayoutEntry(entry: GPUBindGroupLayoutEntry): GPUBindGroupLayoutEntry {
  const { buffer, sampler, texture, storageTexture, externalTexture } = entry;
  return {
    ...pick(entry, 'binding', 'visibility'),
    buffer: buffer && pick(buffer, 'type', 'hasDynamicOffset'),
    sampler: sampler && pick(sampler, 'type'),
    texture: texture && pick(texture, 'sampleType', 'viewDimension', 'multisampled'),
    storageTexture: storageTexture && pick(storageTexture, 'access', 'format', 'viewDimension'),
    externalTexture: externalTexture && {},
  };
}

export function copyVertexLayout(layout: GPUVertexBufferLayout | null | undefined): GPUVertexBufferLayout | null {
  if (!layout) return null;
  const attributes = Array.from(layout.attributes, (each) => pick(each, 'format', 'offset', 'shaderLocation'));
  return { ...pick(layout, 'arrayStride', 'stepMode'), attributes };
}

export function copyDepthStencil(state: GPUDepthStencilState): GPUDepthStencilState {
  const face = (each?: GPUStencilFaceState) => each && pick(each, 'compare', 'failOp', 'depthFailOp', 'passOp');
  return {
    ...pick(state, 'format', 'depthWriteEnabled', 'depthCompare', 'stencilReadMask', 'stencilWriteMask'),
    ...pick(state, 'depthBias', 'depthBiasSlopeScale', 'depthBiasClamp'),
    stencilFront: face(state.stencilFront),
    stencilBack: face(state.stencilBack),
  };
}
