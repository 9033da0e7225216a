import type { DefaultTexture } from '../graph.js';
import { DEFAULT_TEXTURE } from '../texture-size.js';

const [ZERO, HALF, ONE] = [0x0000, 0x3800, 0x3c00];

/** As half floats. */
const TEXELS: Record<DefaultTexture, number[]> = {
  white: [ONE, ONE, ONE, ONE],
  black: [ZERO, ZERO, ZERO, ONE],
  normal: [HALF, HALF, ONE, ONE],
};

/** What stands in for an unbound texture or sampler, each made on first use, and one view per texture. */
export class DefaultResources {
  readonly #device: GPUDevice;
  readonly #textures = new Map<DefaultTexture, GPUTexture>();
  readonly #views = new WeakMap<GPUTexture, GPUTextureView>();
  #sampler: GPUSampler | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  get sampler(): GPUSampler {
    this.#sampler ??= this.#device.createSampler({
      addressModeU: 'repeat',
      addressModeV: 'repeat',
      magFilter: 'linear',
      minFilter: 'linear',
      mipmapFilter: 'linear',
    });
    return this.#sampler;
  }

  view(source: GPUTexture | DefaultTexture): GPUTextureView {
    const texture = typeof source === 'string' ? (this.#textures.get(source) ?? this.#create(source)) : source;
    const view = this.#views.get(texture) ?? texture.createView();
    this.#views.set(texture, view);
    return view;
  }

  dispose(): void {
    for (const texture of this.#textures.values()) texture.destroy();
    this.#textures.clear();
  }

  #create(name: DefaultTexture): GPUTexture {
    const { format, ...size } = DEFAULT_TEXTURE;
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = this.#device.createTexture({ label: `default ${name}`, size, format, usage });
    this.#device.queue.writeTexture({ texture }, new Uint16Array(TEXELS[name]), {}, size);
    this.#textures.set(name, texture);
    return texture;
  }
}
