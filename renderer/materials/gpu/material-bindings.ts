import { present } from '../compiler/ir.js';
import type { Program } from '../compiler/program.js';
import { textureBindings } from '../compiler/wgsl.js';
import type { MaterialState } from '../material.js';
import type { TextureBinding } from '../parameter-values.js';
import type { DefaultResources } from './default-resources.js';

export function materialLayout(device: GPUDevice, { uniformBytes, textures }: Program): GPUBindGroupLayout {
  const visibility = GPUShaderStage.FRAGMENT;
  return device.createBindGroupLayout({
    entries: [
      ...(uniformBytes > 0 ? [{ binding: 0, visibility, buffer: { minBindingSize: uniformBytes } }] : []),
      ...textures.flatMap((_, index) => [
        { binding: textureBindings(index).texture, visibility, texture: {} },
        { binding: textureBindings(index).sampler, visibility, sampler: {} },
      ]),
    ],
  });
}

/** Bind group 1 of one instance. It follows the instance's values: one upload for any factors, a rebind for textures. */
export class MaterialBindings {
  readonly id: string;
  readonly state: MaterialState;
  readonly #device: GPUDevice;
  readonly #defaults: DefaultResources;
  /** What the buffer holds; both start as zeros. */
  readonly #floats: Float32Array<ArrayBuffer>;
  #buffer: GPUBuffer | undefined;
  #bound: { textures: Map<string, TextureBinding>; group: GPUBindGroup } | undefined;
  #revision = -1;

  constructor(device: GPUDevice, defaults: DefaultResources, id: string, state: MaterialState) {
    this.#device = device;
    this.#defaults = defaults;
    this.id = id;
    this.state = state;
    this.#floats = new Float32Array(state.program.uniformBytes / 4);
  }

  update(layout: GPUBindGroupLayout): GPUBindGroup {
    if (this.#bound && this.#revision === this.state.revision) return this.#bound.group;
    this.#revision = this.state.revision;
    const buffer = this.#uploadFactors();
    if (!this.#bound || !this.#hasTextures(this.#bound.textures)) {
      const entries = [...(buffer ? [{ binding: 0, resource: { buffer } }] : []), ...this.#textureEntries()];
      const group = this.#device.createBindGroup({ label: this.id, layout, entries });
      this.#bound = { textures: new Map(this.state.values.textures), group };
    }
    return this.#bound.group;
  }

  dispose(): void {
    this.#buffer?.destroy();
  }

  #uploadFactors(): GPUBuffer | undefined {
    const { program, values } = this.state;
    if (program.uniformBytes === 0) return undefined;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    if (!this.#buffer) this.#buffer = this.#device.createBuffer({ label: this.id, size: program.uniformBytes, usage });
    const floats = this.#floats;
    let changed = false;
    for (const { name, offset } of program.uniforms) {
      let at = offset;
      for (const component of present(values.factors.get(name))) {
        changed ||= Math.fround(component) !== floats[at];
        floats[at++] = component;
      }
    }
    if (changed) this.#device.queue.writeBuffer(this.#buffer, 0, floats);
    return this.#buffer;
  }

  #hasTextures(textures: ReadonlyMap<string, TextureBinding>): boolean {
    const { program, values } = this.state;
    for (const name of program.textures) {
      const wanted = present(values.textures.get(name));
      const bound = present(textures.get(name));
      if (wanted.texture !== bound.texture || wanted.sampler !== bound.sampler) return false;
    }
    return true;
  }

  #textureEntries(): GPUBindGroupEntry[] {
    const { program, values, definition } = this.state;
    return program.textures.flatMap((name, index) => {
      const { texture, sampler } = present(values.textures.get(name));
      const parameter = definition.parameters?.[name];
      const source = texture ?? present(parameter?.type === 'texture' ? parameter.default : undefined);
      return [
        { binding: textureBindings(index).texture, resource: this.#defaults.view(source) },
        { binding: textureBindings(index).sampler, resource: sampler ?? this.#defaults.sampler },
      ];
    });
  }
}
