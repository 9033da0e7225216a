// Metering needs one feature, and to copy what the GPU writes. The page must see neither, nor gain from them.
import { blockOf } from '../../../../page/graphics/webgpu-formats.js';
import { unobserved } from '../../../../page/hooks/observation.js';
import { patch, patchGetter } from '../../../../page/hooks/patch.js';
import { listen } from '../meter/listen.js';
import type { Meter } from '../meter/meter.js';
import { withMember } from './descriptors.js';
import { intercept } from './intercept.js';

export type Resource = GPUBuffer | GPUTexture;

const BLENDING = 'float32-blendable';
const TRANSIENT_ATTACHMENT = 0x20;

/** The usage that was added to each resource, and its device. */
const added = new WeakMap<object, { usage: number; device: GPUDevice }>();
/** The features that the page knows of, for each set that holds more. */
const declaredFeatures = new WeakMap<object, Set<string>>();

const flagsOf = (resource: Resource) => (resource instanceof GPUBuffer ? GPUBufferUsage : GPUTextureUsage);

/** Compatibility mode copies neither multisampled nor compressed textures. */
const uncopyable = new WeakSet<object>();

export function canCopy(resource: Resource): boolean {
  if (uncopyable.has(resource)) return false;
  const { COPY_SRC, COPY_DST } = flagsOf(resource);
  const usage = resource.usage | (added.get(resource)?.usage ?? 0);
  return (usage & COPY_SRC) !== 0 && (usage & COPY_DST) !== 0;
}

export function canBlendFloats({ features }: GPUDevice): boolean {
  return declaredFeatures.has(features) || features.has(BLENDING);
}

export function describeTexture(texture: GPUTexture): GPUTextureDescriptor {
  const { label, width, height, depthOrArrayLayers, mipLevelCount, sampleCount, dimension, format, usage } = texture;
  return { label, size: [width, height, depthOrArrayLayers], mipLevelCount, sampleCount, dimension, format, usage };
}

function addUsage(type: 'Buffer' | 'Texture', copying: number, writing: number, excluding: number): void {
  intercept<GPUDevice, [{ usage: number }], Resource>('GPUDevice', `create${type}`, (device, args, create) => {
    const declared = args[0]?.usage;
    const usage = declared & writing && !(declared & excluding) ? copying & ~declared : 0;
    if (usage === 0) return create(...args);
    const resource = create(withMember(args[0], 'usage', declared | usage));
    added.set(resource, { usage, device });
    return resource;
  });
  patchGetter<Resource, number>(
    `GPU${type}.prototype`,
    'usage',
    (self, usage) => usage & ~(added.get(self)?.usage ?? 0),
  );
}

type Direction = 'COPY_SRC' | 'COPY_DST';

/** A copy that only the added usage allows gets a twin that lacks it, so that the browser refuses it as it would have. */
function asDeclared(argument: unknown, direction: Direction): unknown {
  const holder: Partial<GPUTexelCopyBufferInfo & GPUTexelCopyTextureInfo> = Object(argument);
  const resource = argument instanceof GPUBuffer ? argument : (holder.texture ?? holder.buffer);
  const addition = resource && added.get(resource);
  if (!addition || !(addition.usage & flagsOf(resource)[direction])) return argument;
  const { device } = addition;
  const twin = unobserved(() =>
    resource instanceof GPUBuffer
      ? device.createBuffer({ label: resource.label, size: resource.size, usage: resource.usage })
      : device.createTexture(describeTexture(resource)),
  );
  return resource === argument ? twin : withMember(holder, resource instanceof GPUBuffer ? 'buffer' : 'texture', twin);
}

/** Each method's arguments that it copies from and to. */
const COPIES: [type: string, names: string, ...(Direction | undefined)[]][] = [
  ['GPUQueue', 'writeBuffer writeTexture', 'COPY_DST'],
  ['GPUQueue', 'copyExternalImageToTexture', undefined, 'COPY_DST'],
  ['GPUCommandEncoder', 'clearBuffer', 'COPY_DST'],
  ['GPUCommandEncoder', 'copyBufferToBuffer', 'COPY_SRC', 'COPY_DST', 'COPY_DST'],
  ['GPUCommandEncoder', 'copyBufferToTexture copyTextureToBuffer copyTextureToTexture', 'COPY_SRC', 'COPY_DST'],
];

function addCopying(meter: Meter): void {
  const [buffer, texture] = [GPUBufferUsage, GPUTextureUsage];
  const mapping = buffer.MAP_READ | buffer.MAP_WRITE;
  addUsage('Buffer', buffer.COPY_SRC | buffer.COPY_DST, buffer.STORAGE | buffer.COPY_DST, mapping);
  const writing = texture.RENDER_ATTACHMENT | texture.STORAGE_BINDING | texture.COPY_DST;
  addUsage('Texture', texture.COPY_SRC | texture.COPY_DST, writing, TRANSIENT_ATTACHMENT);
  listen(meter, 'GPUDevice.prototype', 'createTexture', ({ features }: GPUDevice, _, made: GPUTexture) => {
    const isPlain = made.sampleCount === 1 && blockOf(made.format).width === 1;
    if (!isPlain && !features.has('core-features-and-limits')) uncopyable.add(made);
  });
  for (const [type, names, ...directions] of COPIES) {
    for (const name of names.split(' ')) {
      intercept<unknown, unknown[], void>(type, name, (_, args, copy) =>
        copy(...args.map((each, index) => (directions[index] ? asDeclared(each, directions[index]) : each))),
      );
    }
  }
}

/** A blended float target that only the added feature allows becomes an integer one, which cannot blend either. */
function withDeclaredBlending(descriptor: GPURenderPipelineDescriptor): GPURenderPipelineDescriptor {
  const { fragment } = descriptor;
  const isGained = (target?: GPUColorTargetState | null) => target?.blend && target.format.endsWith('32float');
  if (!Array.isArray(fragment?.targets) || !fragment.targets.some(isGained)) return descriptor;
  const targets = fragment.targets.map((target: GPUColorTargetState | null) =>
    target && isGained(target) ? withMember(target, 'format', target.format.replace('float', 'uint')) : target,
  );
  return withMember(descriptor, 'fragment', withMember(fragment, 'targets', targets));
}

function addBlending(): void {
  type Request = [GPUDeviceDescriptor?];
  intercept<GPUAdapter, Request, Promise<GPUDevice>>('GPUAdapter', 'requestDevice', async (adapter, args, request) => {
    const asked = [...(args[0]?.requiredFeatures ?? [])];
    const isAdded = !asked.includes(BLENDING) && unobserved(() => adapter.features.has(BLENDING));
    const device = await request(withMember(args[0] ?? {}, 'requiredFeatures', isAdded ? [...asked, BLENDING] : asked));
    const features = unobserved(() => [...device.features]);
    if (isAdded) declaredFeatures.set(device.features, new Set(features.filter((name) => name !== BLENDING)));
    return device;
  });
  const prototype = GPUSupportedFeatures.prototype;
  for (const name of ['has', 'keys', 'values', 'entries', 'forEach', Symbol.iterator] as const) {
    // The browser's method is still called, since another instrument counts it.
    patch<object, unknown[], unknown>(
      prototype as unknown as Record<string, unknown>,
      name as string,
      (original) =>
        function (...args) {
          const declared = declaredFeatures.get(this);
          const result = original.apply(this, declared && name === 'forEach' ? [() => {}] : args);
          return declared ? Reflect.apply(declared[name], declared, args) : result;
        },
    );
  }
  patchGetter<object, number>(
    'GPUSupportedFeatures.prototype',
    'size',
    (set, all) => declaredFeatures.get(set)?.size ?? all,
  );
  for (const name of ['createRenderPipeline', 'createRenderPipelineAsync']) {
    intercept<GPUDevice, [GPURenderPipelineDescriptor], unknown>('GPUDevice', name, (device, args, create) =>
      args[0] && declaredFeatures.has(device.features) ? create(withDeclaredBlending(args[0])) : create(...args),
    );
  }
}

export function installAdditions(meter: Meter): void {
  addCopying(meter);
  addBlending();
}
