import { countRedundant } from '../amounts.js';
import { type Counters, SLOT } from '../counters.js';
import { sequenceAt, sequenceIn } from '../sequence.js';
import { each, type Rules } from '../spy.js';
import { attachmentSizes, type Bundle, Pass } from './pass.js';

/** The pass and bundle encoders that are open. */
export const passes = new WeakMap<object, Pass>();
const bundles = new WeakMap<object, Bundle>();

const NO_OFFSETS: number[] = [];
const DEBUG_METHODS = 'pushDebugGroup popDebugGroup insertDebugMarker';
const float = Math.fround;

export function beginBundle(counters: Counters, encoder: object): void {
  passes.set(encoder, new Pass(counters, encoder, undefined, { draws: 0, vertices: 0 }));
}

function beginRenderPass(counters: Counters, encoder: object, descriptor: GPURenderPassDescriptor): void {
  const depthStencil = descriptor.depthStencilAttachment;
  let view = depthStencil?.view;
  for (const attachment of descriptor.colorAttachments) {
    view ??= attachment?.view;
    if (attachment?.loadOp === 'clear') counters.add(SLOT.clears, 1);
  }
  if (depthStencil?.depthLoadOp === 'clear' || depthStencil?.stencilLoadOp === 'clear') counters.add(SLOT.clears, 1);
  if (depthStencil?.depthLoadOp === 'clear') counters.add(SLOT.depthClears, 1);
  passes.set(encoder, new Pass(counters, encoder, view && attachmentSizes.get(view)));
}

export const COMMAND_RULES: Rules<Counters> = {
  beginRenderPass: { counts: 'passes', prepare: sequenceIn('colorAttachments'), made: beginRenderPass },
  beginComputePass: {
    counts: 'passes',
    made(counters, encoder: object) {
      passes.set(encoder, new Pass(counters, encoder));
    },
  },
  ...each(`${DEBUG_METHODS} finish clearBuffer resolveQuerySet writeTimestamp
    copyBufferToBuffer copyBufferToTexture copyTextureToBuffer copyTextureToTexture`),
};

const BINDING_RULES: Rules<Pass> = {
  setPipeline: {
    counts: 'bindings',
    effect: (pass, pipeline: object) => countRedundant(pass.counters, pass.setPipeline(pipeline)),
  },
  setBindGroup: {
    counts: 'bindings',
    prepare: sequenceAt(2),
    effect(pass, index: number, group?: object | null, offsets = NO_OFFSETS, start = 0, length = offsets.length) {
      const changed = pass.setBindGroup(index >>> 0, group ?? null, offsets, start >>> 0, length >>> 0);
      countRedundant(pass.counters, changed);
    },
  },
  ...each(`${DEBUG_METHODS} setImmediates setResourceTable`),
};

const RENDER_RULES: Rules<Pass> = {
  ...BINDING_RULES,
  setVertexBuffer: {
    counts: 'bindings',
    effect: (pass, slot: number, buffer?: GPUBuffer | null, offset = 0, size?: number) =>
      countRedundant(pass.counters, pass.setVertexBuffer(slot >>> 0, buffer ?? null, Math.trunc(offset), size)),
  },
  setIndexBuffer: {
    counts: 'bindings',
    effect: (pass, buffer: GPUBuffer, format: string, offset = 0, size?: number) =>
      countRedundant(pass.counters, pass.setIndexBuffer(buffer, format, Math.trunc(offset), size)),
  },
  ...each<Pass>('draw drawIndexed', {
    counts: 'drawCalls',
    effect: (pass, count: number, instances = 1) => pass.draw(1, (count >>> 0) * (instances >>> 0)),
  }),
  ...each<Pass>('drawIndirect drawIndexedIndirect', { counts: 'drawCalls', effect: (pass) => pass.draw(1, 0) }),
};

const PASS_RULES: Rules<Pass> = {
  end: {
    effect(pass) {
      passes.delete(pass.encoder);
    },
  },
  writeTimestamp: {},
};

export const COMPUTE_PASS_RULES: Rules<Pass> = {
  ...BINDING_RULES,
  ...PASS_RULES,
  ...each('dispatchWorkgroups dispatchWorkgroupsIndirect', { counts: 'dispatches' }),
};

export const RENDER_PASS_RULES: Rules<Pass> = {
  ...RENDER_RULES,
  ...PASS_RULES,
  ...each<Pass>('multiDrawIndirect multiDrawIndexedIndirect', {
    counts: 'drawCalls',
    effect: (pass, _buffer: GPUBuffer, _offset: number, maxDrawCount: number) => pass.draw(maxDrawCount >>> 0, 0),
  }),
  executeBundles: {
    counts: 'drawCalls',
    prepare: sequenceAt(0),
    effect(pass, handles: object[]) {
      for (const handle of handles) {
        const bundle = bundles.get(handle);
        if (bundle) pass.draw(bundle.draws, bundle.vertices);
      }
      pass.clearBindings();
    },
  },
  setViewport: {
    counts: 'stateChanges',
    effect(pass, x: number, y: number, width: number, height: number, near: number, far: number) {
      const moved = pass.viewport.set(float(x), float(y), float(width), float(height));
      countRedundant(pass.counters, pass.depthRange.set(float(near), float(far)) || moved);
    },
  },
  setScissorRect: {
    counts: 'stateChanges',
    effect: (pass, x: number, y: number, width: number, height: number) =>
      countRedundant(pass.counters, pass.scissor.set(x >>> 0, y >>> 0, width >>> 0, height >>> 0)),
  },
  setBlendConstant: {
    counts: 'stateChanges',
    prepare: sequenceAt(0),
    effect({ counters, blendConstant }, color: GPUColorDict | Record<0 | 1 | 2 | 3, number>) {
      const changed =
        0 in color
          ? blendConstant.set(+color[0], +color[1], +color[2], +color[3])
          : blendConstant.set(+color.r, +color.g, +color.b, +color.a);
      countRedundant(counters, changed);
    },
  },
  setStencilReference: {
    counts: 'stateChanges',
    effect: (pass, reference: number) => countRedundant(pass.counters, pass.stencilReference.set(reference >>> 0)),
  },
  ...each('beginOcclusionQuery endOcclusionQuery'),
};

export const BUNDLE_RULES: Rules<Pass> = {
  ...RENDER_RULES,
  finish: {
    made({ counters, encoder, bundle }, handle: object) {
      passes.delete(encoder);
      if (bundle) bundles.set(handle, bundle);
      counters.add(SLOT.objectsCreated, 1);
      return handle;
    },
  },
};
