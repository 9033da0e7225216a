import { after, patch } from '../../hooks/patch.js';
import type { Contents } from '../images/contents.js';
import { asArray, withArray } from './lists.js';
import { caller, type Traits, watchPipelines } from './pipelines.js';
import { addImages, type Textures, type View } from './textures.js';

const ENCODERS = ['GPURenderPassEncoder', 'GPURenderBundleEncoder', 'GPUComputePassEncoder'];

/** What a pass or bundle uses besides its attachments. */
export class Usage implements Traits {
  /** The views of each bind group that has any. */
  readonly groups = new Set<View[]>();
  reader: Traits['reader'];
  isShapedByTextures = false;

  add({ reader, isShapedByTextures = false }: Traits): void {
    if (this.reader !== 'page') this.reader = reader ?? this.reader;
    this.isShapedByTextures ||= isShapedByTextures;
  }

  inputs(): Contents[] {
    const inputs: Contents[] = [];
    for (const views of this.groups) for (const view of views) addImages(inputs, view);
    return inputs;
  }
}

/** Fills in the usage of each pass encoder that is put into the map which it returns. */
export function watchUsage(textures: Textures): WeakMap<object, Usage> {
  const usages = new WeakMap<object, Usage>();
  const groups = new WeakMap<object, View[]>();
  const pipelines = watchPipelines();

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
      const traits = pipelines.get(pipeline as object);
      if (traits) usages.get(encoder)?.add(traits);
    });
  }
  after('GPURenderPassEncoder.prototype', 'beginOcclusionQuery', (pass: object) =>
    usages.get(pass)?.add({ reader: caller() }),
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
          if (usage) pass?.add(usage);
        }
      },
  );
  return usages;
}
