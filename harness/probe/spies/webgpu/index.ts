import { lookUp } from '../../patch.js';
import type { Tally } from '../../tally.js';
import { Ledger } from '../ledger.js';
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
  spy(tally: Tally, prototype: object): void;
}

function shadowed<Shadow>(rules: Rules<Shadow>, shadows: WeakMap<object, Shadow>): Interface {
  return { rules, spy: (tally, prototype) => spyOn(tally, prototype, rules, (receiver) => shadows.get(receiver)) };
}

function stateless(rules: Rules<Tally>): Interface {
  return { rules, spy: (tally, prototype) => spyOn(tally, prototype, rules, () => tally) };
}

const ledgers = new WeakMap<object, Ledger>();

function ledgerOf(tally: Tally, device: object): Ledger | undefined {
  if (!ledgers.has(device) && device instanceof Object) ledgers.set(device, new Ledger(tally));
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
    spy: (tally, prototype) => spyOn(tally, prototype, DEVICE_RULES, (device) => ledgerOf(tally, device)),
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
export function spyOnWebGpu(tally: Tally): void {
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    const prototype = /^(GPU|WGSL)/.test(name) ? lookUp(`${name}.prototype`) : undefined;
    if (prototype) (WEBGPU_INTERFACES[name] ?? stateless({})).spy(tally, prototype);
  }
}
