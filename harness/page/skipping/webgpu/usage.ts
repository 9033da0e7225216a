import { observation } from '../../hooks/observation.js';
import { after, patch } from '../../hooks/patch.js';
import type { Contents } from '../images/contents.js';
import { asArray, withArray } from './lists.js';
import { addImages, type Textures, type View } from './textures.js';

/** Only a module that names one of these can write to anything but its attachments. */
const WRITES = /\bread_write\b|\btexture_storage_/;
const ENCODERS = ['GPURenderPassEncoder', 'GPURenderBundleEncoder', 'GPUComputePassEncoder'];

/** What a pass or bundle uses besides its attachments. */
export class Usage {
  /** The views of each bind group that has any. */
  readonly groups = new Set<View[]>();
  /** Who gets results from it other than through its attachments: by storage writes, or by an occlusion query. */
  reader: 'page' | 'harness' | undefined;

  addReader(reader: Usage['reader']): void {
    if (this.reader !== 'page') this.reader = reader ?? this.reader;
  }

  inputs(): Contents[] {
    const inputs: Contents[] = [];
    for (const views of this.groups) for (const view of views) addImages(inputs, view);
    return inputs;
  }
}

const caller = () => (observation.paused ? 'harness' : 'page');

/** Finds the render pipelines whose fragment stage may write to storage, and who made them. */
function watchPipelines(): WeakMap<object, Usage['reader']> {
  const writers = new WeakMap<object, Usage['reader']>();
  after('GPUDevice.prototype', 'createShaderModule', (_, module: object, descriptor) => {
    if (WRITES.test((descriptor as GPUShaderModuleDescriptor).code)) writers.set(module, caller());
  });
  const writerOf = (descriptor: unknown) => writers.get(Object(descriptor).fragment?.module);
  after('GPUDevice.prototype', 'createRenderPipeline', (_, pipeline: object, descriptor) =>
    writers.set(pipeline, writerOf(descriptor)),
  );
  patch<GPUDevice, [unknown], Promise<object>>(
    'GPUDevice.prototype',
    'createRenderPipelineAsync',
    (inner) =>
      function (...args) {
        const writer = writerOf(args[0]);
        const making = inner.apply(this, args);
        if (!writer) return making;
        return making.then((pipeline) => {
          writers.set(pipeline, writer);
          return pipeline;
        });
      },
  );
  return writers;
}

/** Fills in the usage of each pass encoder that is put into the map which it returns. */
export function watchUsage(textures: Textures): WeakMap<object, Usage> {
  const usages = new WeakMap<object, Usage>();
  const groups = new WeakMap<object, View[]>();
  const writers = watchPipelines();

  patch<GPUDevice, [GPUBindGroupDescriptor], GPUBindGroup>(
    'GPUDevice.prototype',
    'createBindGroup',
    (inner) =>
      function (given) {
        const descriptor = withArray(given, 'entries');
        const group = inner.call(this, descriptor);
        const views = asArray(descriptor.entries).flatMap(({ resource }) => textures.view(resource) ?? []);
        if (views.length > 0) groups.set(group, views);
        return group;
      },
  );
  for (const name of ENCODERS) {
    patch<object, [number, object], void>(
      `${name}.prototype`,
      'setBindGroup',
      (inner) =>
        function (...args) {
          inner.apply(this, args);
          const views = groups.get(args[1]);
          if (views) usages.get(this)?.groups.add(views);
        },
    );
    after(`${name}.prototype`, 'setPipeline', (encoder: object, _, pipeline) => {
      const writer = writers.get(pipeline as object);
      if (writer) usages.get(encoder)?.addReader(writer);
    });
  }
  after('GPURenderPassEncoder.prototype', 'beginOcclusionQuery', (pass: object) =>
    usages.get(pass)?.addReader(caller()),
  );

  after('GPUDevice.prototype', 'createRenderBundleEncoder', (_, encoder: object) => usages.set(encoder, new Usage()));
  after('GPURenderBundleEncoder.prototype', 'finish', (encoder: object, bundle: object) =>
    usages.set(bundle, usages.get(encoder) ?? new Usage()),
  );
  patch<object, [Iterable<object>], void>(
    'GPURenderPassEncoder.prototype',
    'executeBundles',
    (inner) =>
      function (given) {
        const bundles = asArray(given);
        inner.call(this, bundles);
        const pass = usages.get(this);
        for (const bundle of bundles) {
          const usage = usages.get(bundle);
          for (const views of usage?.groups ?? []) pass?.groups.add(views);
          pass?.addReader(usage?.reader);
        }
      },
  );
  return usages;
}
