import { MaterialError } from '../material-error.js';
import type { Target, Vec3 } from './frame.js';

/** The part of a pipeline's state that the target decides. */
export interface TargetState {
  colorFormat: GPUTextureFormat;
  depthFormat: GPUTextureFormat;
  sampleCount: number;
  depthCompare: GPUCompareFunction;
}

const OWN_DEPTH_FORMAT = 'depth32float';

/** Whether the shader has to encode: an `-srgb` format encodes by itself, and a float format stays linear. */
export const storesSrgb = (format: GPUTextureFormat) => /^(rgba8|bgra8|rgb10a2)unorm$/.test(format);

const encodeSrgb = (linear: number) => (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055);

export function targetState({ color, depth, resolve, reversedDepth }: Target): TargetState {
  for (const [name, texture] of Object.entries({ color, depth, resolve })) {
    if (texture && !(texture.usage & GPUTextureUsage.RENDER_ATTACHMENT)) {
      throw new MaterialError(`target.${name} lacks the usage RENDER_ATTACHMENT.`);
    }
    if (texture && (texture.width !== color.width || texture.height !== color.height)) {
      throw new MaterialError(`target.${name} is not ${color.width} × ${color.height}, as target.color is. Resize it.`);
    }
  }
  if (depth && depth.sampleCount !== color.sampleCount) {
    throw new MaterialError(`target.depth needs the sample count of target.color, which is ${color.sampleCount}.`);
  }
  if (resolve && color.sampleCount === 1) {
    throw new MaterialError('target.resolve is for a multisampled target.color. Leave it out.');
  }
  return {
    colorFormat: color.format,
    depthFormat: depth?.format ?? OWN_DEPTH_FORMAT,
    sampleCount: color.sampleCount,
    depthCompare: reversedDepth ? 'greater-equal' : 'less-equal',
  };
}

/** Describes the pass for a target, and keeps a depth buffer for targets without one. */
export class Attachments {
  readonly #device: GPUDevice;
  readonly #views = new WeakMap<GPUTexture, GPUTextureView>();
  #depth: GPUTexture | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  pass({ color, depth, resolve, reversedDepth }: Target, background: Vec3): GPURenderPassDescriptor {
    const clearValue = [...(storesSrgb(color.format) ? background.map(encodeSrgb) : background), 1];
    const resolveTarget = resolve && this.#view(resolve);
    return {
      colorAttachments: [{ view: this.#view(color), resolveTarget, clearValue, loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: this.#view(depth ?? this.#ownDepth(color)),
        depthClearValue: reversedDepth ? 0 : 1,
        depthLoadOp: 'clear',
        depthStoreOp: depth ? 'store' : 'discard',
        stencilReadOnly: true,
      },
    };
  }

  dispose(): void {
    this.#depth?.destroy();
    this.#depth = undefined;
  }

  #view(texture: GPUTexture): GPUTextureView {
    const view = this.#views.get(texture) ?? texture.createView({ mipLevelCount: 1 });
    this.#views.set(texture, view);
    return view;
  }

  #ownDepth({ width, height, sampleCount }: GPUTexture): GPUTexture {
    const depth = this.#depth;
    if (depth?.width === width && depth.height === height && depth.sampleCount === sampleCount) return depth;
    depth?.destroy();
    this.#depth = this.#device.createTexture({
      label: 'material depth',
      size: [width, height],
      sampleCount,
      format: OWN_DEPTH_FORMAT,
      usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });
    return this.#depth;
  }
}
