import type { Entry } from '../resources/resource-log.js';
import { type GpuFollower, gpuEntry } from '../resources/webgpu.js';
import { hashOf, unique } from './hashes.js';
import type { WasteWatch } from './waste-watch.js';
import { Encoder, type Group, type Pipeline, type Step } from './webgpu-encoder.js';

/** INDEX and VERTEX; and COPY_SRC and COPY_DST, which engines give to every buffer. */
const USAGES = { drawn: 0x10 | 0x20, copied: 0x4 | 0x8 };
const STORAGE = { buffer: 0x80, texture: 0x8 };

/** A sequence that is not an array has been used up by the browser. */
const listOf = <Item>(sequence: Iterable<Item> | undefined): Item[] => (Array.isArray(sequence) ? sequence : []);

function describePipeline({ vertex, fragment, depthStencil }: GPURenderPipelineDescriptor): Pipeline {
  const isSorted = depthStencil?.depthWriteEnabled && depthStencil.depthCompare !== 'always';
  return {
    layouts: listOf(vertex.buffers).map((each) => each && { arrayStride: each.arrayStride, stepMode: each.stepMode }),
    isOrdered: !isSorted || listOf(fragment?.targets).some((target) => target?.blend),
  };
}

/** Follows what WebGPU's commands read and write. They take effect at the submit, after the writes that precede it. */
export function followGpuWork(watch: WasteWatch): Record<string, GpuFollower> {
  const views = new WeakMap<object, { entry: Entry | undefined; hash: number }>();
  const writable = new WeakSet<Entry>();
  const pipelines = new WeakMap<object, Pipeline>();
  const groups = new WeakMap<object, Group>();
  const encoders = new WeakMap<object, Encoder>();

  const entryOf = (handle: object) => views.get(handle)?.entry ?? gpuEntry(watch.log, handle);
  const encoderOf = (handle: object) =>
    (encoders.get(handle) ?? encoders.set(handle, new Encoder()).get(handle)) as Encoder;
  const record = (handle: object, step: Step) => void encoderOf(handle).steps.push(step);
  const run = (handle: object, targets: Entry[]) => {
    for (const step of encoderOf(handle).steps) step(targets);
  };
  const overwrites = (encoder: object, written: (Entry | undefined)[]) =>
    record(encoder, () => {
      for (const entry of written) watch.overwrite(entry);
    });

  function describeGroup({ entries }: GPUBindGroupDescriptor): Group {
    const bound = listOf(entries).map(({ resource }) => {
      const { buffer: handle = resource, offset } = resource as GPUBufferBinding;
      const entry = entryOf(handle);
      const isKnown = entry !== undefined || handle instanceof GPUSampler;
      return { entry, isKnown, hash: hashOf([entry ?? handle, offset, views.get(handle)?.hash]) };
    });
    const used = bound.flatMap(({ entry }) => entry ?? []);
    const hash = hashOf(bound.map((each) => each.hash));
    return {
      textures: used.filter(({ kind }) => kind === 'texture'),
      buffers: used.filter(({ kind }) => kind === 'buffer'),
      storage: used.filter((entry) => writable.has(entry)),
      hash: Array.isArray(entries) && bound.every(({ isKnown }) => isKnown) ? () => hash : unique,
    };
  }

  const beginRenderPass: GpuFollower = (encoder, [descriptor]: [GPURenderPassDescriptor], _method, pass) => {
    const { depthStencilAttachment: depth } = descriptor;
    const colours = listOf(descriptor.colorAttachments).flatMap((each) => each ?? []);
    const attached = [
      ...colours.map((each) => ({ ...each, isCleared: each.loadOp === 'clear', value: each.clearValue })),
      ...(depth ? [{ ...depth, isCleared: depth.depthLoadOp === 'clear', value: depth.depthClearValue }] : []),
    ].map(({ view, isCleared, value }) => ({
      entry: entryOf(view),
      isCleared,
      hash: hashOf([JSON.stringify(value), views.get(view)?.hash]),
    }));
    const resolved = colours.flatMap(({ resolveTarget }) => (resolveTarget ? [entryOf(resolveTarget)] : []));
    // What goes to the canvas has to be drawn, whatever its depth texture holds.
    const isShown = resolved.includes(undefined) || attached.some(({ entry }) => !entry);
    const targets = attached.flatMap(({ entry }) => entry ?? []);
    record(encoder, () => {
      watch.beginPass();
      for (const { entry, hash, isCleared } of attached)
        if (entry) watch.render(entry, isShown ? unique() : hash, isCleared);
      run(pass, targets);
      for (const entry of resolved) if (entry) watch.render(entry, watch.contentsOf(targets), true);
    });
  };

  const draw: GpuFollower = (encoder, args: unknown[], method) => {
    const described = encoderOf(encoder).describeDraw(method, args);
    // A bundle's draws cost next to nothing to replay, so there is no call for joining them.
    const isBundled = (encoder as object) instanceof GPURenderBundleEncoder;
    const maker = watch.makerOf(method);
    record(encoder, (targets) =>
      watch.draw(
        isBundled ? { ...described, maker: watch.makerOf('submit'), isSingle: false } : { ...described, maker },
        targets,
      ),
    );
  };
  const each = (names: string, follower: GpuFollower) =>
    Object.fromEntries(names.split(' ').map((name) => [name, follower]));

  return {
    ...each('createBuffer createTexture', (_device, _args, _method, made: GPUBuffer | GPUTexture) => {
      const entry = entryOf(made);
      if (entry && made.usage & STORAGE[entry.kind]) writable.add(entry);
      if (made.usage & ~(USAGES.drawn | USAGES.copied)) watch.readWhole(entry);
    }),
    createView: (texture, [descriptor]: [unknown], _method, view) =>
      void views.set(view, { entry: entryOf(texture), hash: hashOf(JSON.stringify(descriptor)) }),
    createBindGroup: (_device, [descriptor]: [GPUBindGroupDescriptor], _method, group) =>
      void groups.set(group, describeGroup(descriptor)),
    createRenderPipeline: (_device, [descriptor]: [GPURenderPipelineDescriptor], _method, pipeline) =>
      void pipelines.set(pipeline, describePipeline(descriptor)),
    createRenderPipelineAsync(_device, [descriptor]: [GPURenderPipelineDescriptor], _method, made: Promise<object>) {
      const described = describePipeline(descriptor);
      // The page's own handler reports a failure.
      made.then((pipeline) => pipelines.set(pipeline, described)).catch(() => {});
    },
    beginRenderPass,
    beginComputePass: (encoder, _args, _method, pass) => record(encoder, () => run(pass, [])),
    setPipeline(encoder, [pipeline]: [object]) {
      encoderOf(encoder).pipeline = pipelines.get(pipeline);
    },
    setBindGroup(encoder, [index, group, ...offsets]: [number, object, ...unknown[]]) {
      encoderOf(encoder).groups[index] = { group: groups.get(group), offsets: hashOf(offsets) };
    },
    setVertexBuffer(encoder, [slot, buffer, offset = 0]: [number, object, number?]) {
      encoderOf(encoder).vertexBuffers[slot] = { entry: entryOf(buffer), offset };
    },
    setIndexBuffer(encoder, [buffer, format, offset = 0]: [object, string, number?]) {
      encoderOf(encoder).indexBuffer = { entry: entryOf(buffer), offset, size: format === 'uint16' ? 2 : 4 };
    },
    ...each(
      'setViewport setScissorRect setBlendConstant setStencilReference setImmediates',
      (encoder, args, method) => {
        encoderOf(encoder).settings[method] = JSON.stringify(args);
      },
    ),
    ...each('draw drawIndexed drawIndirect drawIndexedIndirect multiDrawIndirect multiDrawIndexedIndirect', draw),
    executeBundles(pass, [bundles]: [object[]]) {
      for (const bundle of bundles) record(pass, (targets) => run(bundle, targets));
    },
    ...each('dispatchWorkgroups dispatchWorkgroupsIndirect', (pass) =>
      overwrites(
        pass,
        encoderOf(pass).boundGroups.flatMap(({ storage }) => storage),
      ),
    ),
    copyBufferToBuffer(encoder, [from, ...rest]: [object, ...object[]]) {
      watch.readWhole(entryOf(from));
      overwrites(encoder, rest.map(entryOf));
    },
    ...each(
      'copyBufferToTexture copyTextureToBuffer copyTextureToTexture',
      (encoder, [, to]: [unknown, { texture?: object; buffer?: object }]) =>
        overwrites(encoder, [entryOf(to.texture ?? to.buffer ?? to)]),
    ),
    clearBuffer: (encoder, [buffer]: [object]) => overwrites(encoder, [entryOf(buffer)]),
    finish: (encoder, _args, _method, finished) => void encoders.set(finished, encoderOf(encoder)),
    submit(_queue, [commands]: [Iterable<object>]) {
      for (const buffer of listOf(commands)) run(buffer, []);
    },
  };
}
