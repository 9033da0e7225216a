import { observation } from '../../hooks/observation.js';
import { after, patch } from '../../hooks/patch.js';

/** What a pipeline or a pass may do, besides colouring its attachments. */
export interface Traits {
  /** Who gets results from it in another way: by storage writes, or by an occlusion query. */
  reader?: 'page' | 'harness' | undefined;
  /** Whether its textures may decide what it writes to depth and stencil. */
  isShapedByTextures?: boolean;
}

/** A module can do none of these things without naming it. */
const WRITES = /\bread_write\b|\btexture_storage_/;
const DROPS_FRAGMENTS = /\b(discard|frag_depth|sample_mask)\b/;
const SAMPLES = /\btexture(Sample|Load|Gather)/;

export const caller = () => (observation.paused ? 'harness' : 'page');

/** Gives the traits of each render pipeline that has any. */
export function watchPipelines(): WeakMap<object, Traits> {
  const modules = new WeakMap<object, { writer: Traits['reader']; dropsFragments: boolean; samples: boolean }>();
  const pipelines = new WeakMap<object, Traits>();
  after('GPUDevice.prototype', 'createShaderModule', (_, module: object, descriptor) => {
    const { code } = descriptor as GPUShaderModuleDescriptor;
    const writer = WRITES.test(code) ? caller() : undefined;
    modules.set(module, { writer, dropsFragments: DROPS_FRAGMENTS.test(code), samples: SAMPLES.test(code) });
  });
  const traitsOf = (descriptor: GPURenderPipelineDescriptor | undefined): Traits | undefined => {
    const { vertex, fragment, multisample } = descriptor ?? {};
    const [placing, shading] = [vertex, fragment].map((stage) => stage && modules.get(stage.module));
    const isShapedByTextures = placing?.samples || shading?.dropsFragments || multisample?.alphaToCoverageEnabled;
    return isShapedByTextures || shading?.writer ? { reader: shading?.writer, isShapedByTextures } : undefined;
  };
  after('GPUDevice.prototype', 'createRenderPipeline', (_, pipeline: object, descriptor) => {
    const traits = traitsOf(descriptor as GPURenderPipelineDescriptor);
    if (traits) pipelines.set(pipeline, traits);
  });
  patch<GPUDevice, [GPURenderPipelineDescriptor], Promise<object>>(
    'GPUDevice.prototype',
    'createRenderPipelineAsync',
    (inner) =>
      function (...args) {
        const traits = traitsOf(args[0]);
        const making = inner.apply(this, args);
        if (!traits) return making;
        return making.then((pipeline) => {
          pipelines.set(pipeline, traits);
          return pipeline;
        });
      },
  );
  return pipelines;
}
