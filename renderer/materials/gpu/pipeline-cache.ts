import type { Program } from '../compiler/program.js';
import { storesSrgb, type TargetState } from './attachments.js';
import type { Draw } from './draw-list.js';
import { materialLayout } from './material-bindings.js';

interface Shader {
  module: GPUShaderModule;
  materialLayout: GPUBindGroupLayout;
  pipelineLayout: GPUPipelineLayout;
}

/** All that selects a pipeline. The program's key covers its static permutation; the instance is never part of it. */
function pipelineKey({ material, mesh, cullMode, frontFace }: Draw, target: TargetState): string {
  const { colorFormat, depthFormat, sampleCount, depthCompare } = target;
  const state = `${colorFormat} ${depthFormat} ${sampleCount} ${depthCompare} ${cullMode} ${frontFace}`;
  return `${material.state.program.key} ${mesh.layoutKey} ${state}`;
}

/** Whether two draws on one target have the same `pipelineKey`. */
export function sharePipeline(a: Draw, b: Draw): boolean {
  return (
    a.material.state.program.key === b.material.state.program.key &&
    a.mesh.layoutKey === b.mesh.layoutKey &&
    a.cullMode === b.cullMode &&
    a.frontFace === b.frontFace
  );
}

/** One shader module per program and one pipeline per key, kept until `clear`. */
export class PipelineCache {
  readonly #device: GPUDevice;
  readonly #sceneLayout: GPUBindGroupLayout;
  readonly #shaders = new Map<string, Shader>();
  readonly #pipelines = new Map<string, GPURenderPipeline>();
  readonly #pending = new Map<string, Promise<void>>();

  constructor(device: GPUDevice, sceneLayout: GPUBindGroupLayout) {
    this.#device = device;
    this.#sceneLayout = sceneLayout;
  }

  pipeline(draw: Draw, target: TargetState): GPURenderPipeline {
    const key = pipelineKey(draw, target);
    let pipeline = this.#pipelines.get(key);
    if (!pipeline) {
      pipeline = this.#device.createRenderPipeline(this.#describe(draw, target));
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }

  async prepare(draw: Draw, target: TargetState): Promise<void> {
    const key = pipelineKey(draw, target);
    if (this.#pipelines.has(key)) return;
    const pending =
      this.#pending.get(key) ??
      this.#device
        .createRenderPipelineAsync(this.#describe(draw, target))
        .then((pipeline) => void this.#pipelines.set(key, pipeline))
        .finally(() => this.#pending.delete(key));
    this.#pending.set(key, pending);
    await pending;
  }

  shader(program: Program): Shader {
    let shader = this.#shaders.get(program.key);
    if (!shader) {
      const layout = materialLayout(this.#device, program);
      shader = {
        module: this.#device.createShaderModule({ label: program.key, code: program.wgsl }),
        materialLayout: layout,
        pipelineLayout: this.#device.createPipelineLayout({ bindGroupLayouts: [this.#sceneLayout, layout] }),
      };
      this.#shaders.set(program.key, shader);
    }
    return shader;
  }

  clear(): void {
    this.#shaders.clear();
    this.#pipelines.clear();
  }

  #describe({ material, mesh, cullMode, frontFace }: Draw, target: TargetState): GPURenderPipelineDescriptor {
    const { module, pipelineLayout } = this.shader(material.state.program);
    const constants = { encodeSrgb: Number(storesSrgb(target.colorFormat)) };
    return {
      label: material.state.definition.name,
      layout: pipelineLayout,
      vertex: { module, buffers: [mesh.layout] },
      fragment: { module, constants, targets: [{ format: target.colorFormat }] },
      primitive: { cullMode, frontFace },
      depthStencil: { format: target.depthFormat, depthWriteEnabled: true, depthCompare: target.depthCompare },
      multisample: { count: target.sampleCount },
    };
  }
}
