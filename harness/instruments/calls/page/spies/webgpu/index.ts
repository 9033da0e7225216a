import { lookUp } from '../../../../../page/hooks/patch.js';
import type { Counters } from '../counters.js';
import { LiveResources } from '../live-resources.js';
import { each, type Rules, spyOn } from '../spy.js';
import { BUNDLE_RULES, COMMAND_RULES, COMPUTE_PASS_RULES, passes, RENDER_PASS_RULES } from './encoders.js';
import { QUEUE_RULES } from './queue.js';
import {
  BUFFER_RULES,
  buffers,
  CANVAS_RULES,
  DESTROYABLE_RULES,
  DEVICE_RULES,
  destroyables,
  TEXTURE_RULES,
  textures,
} from './resources.js';

interface Interface {
  rules: Rules<never>;
  spy(counters: Counters, prototype: object): void;
}

function shadowed<Shadow>(rules: Rules<Shadow>, shadows: WeakMap<object, Shadow>): Interface {
  return {
    rules,
    spy: (counters, prototype) => spyOn(counters, prototype, rules, (receiver) => shadows.get(receiver)),
  };
}

function stateless(rules: Rules<Counters>): Interface {
  return { rules, spy: (counters, prototype) => spyOn(counters, prototype, rules, () => counters) };
}

const ledgers = new WeakMap<object, LiveResources>();

function ledgerOf(counters: Counters, device: object): LiveResources | undefined {
  if (!ledgers.has(device) && device instanceof Object) ledgers.set(device, new LiveResources(counters));
  return ledgers.get(device);
}

const SET_LIKE = stateless(each('has keys values entries forEach'));
const PIPELINE = stateless(each('getBindGroupLayout'));

/** The class of every method, by interface. */
export const WEBGPU_INTERFACES: Record<string, Interface> = {
  GPU: stateless(each('requestAdapter getPreferredCanvasFormat')),
  GPUAdapter: stateless(each('requestDevice requestAdapterInfo')),
  GPUSupportedFeatures: SET_LIKE,
  WGSLLanguageFeatures: SET_LIKE,
  GPUDevice: {
    rules: DEVICE_RULES,
    spy: (counters, prototype) => spyOn(counters, prototype, DEVICE_RULES, (device) => ledgerOf(counters, device)),
  },
  GPUQueue: stateless(QUEUE_RULES),
  GPUCanvasContext: stateless(CANVAS_RULES),
  GPUBuffer: shadowed(BUFFER_RULES, buffers),
  GPUTexture: shadowed(TEXTURE_RULES, textures),
  GPUQuerySet: shadowed(DESTROYABLE_RULES, destroyables),
  GPUResourceTable: shadowed({ ...DESTROYABLE_RULES, ...each('insert remove update') }, destroyables),
  GPUShaderModule: stateless(each('getCompilationInfo')),
  GPURenderPipeline: PIPELINE,
  GPUComputePipeline: PIPELINE,
  GPUCommandEncoder: stateless(COMMAND_RULES),
  GPUComputePassEncoder: shadowed(COMPUTE_PASS_RULES, passes),
  GPURenderPassEncoder: shadowed(RENDER_PASS_RULES, passes),
  GPURenderBundleEncoder: shadowed(BUNDLE_RULES, passes),
};

/** Finds the interfaces by name, so that one that a later browser adds is counted too. */
export function spyOnWebGpu(counters: Counters): void {
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    const prototype = /^(GPU|WGSL)/.test(name) ? lookUp(`${name}.prototype`) : undefined;
    if (prototype) (WEBGPU_INTERFACES[name] ?? stateless({})).spy(counters, prototype);
  }
}
