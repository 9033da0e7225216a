import { GL } from './enums.js';

const SAMPLER_TYPES: [target: number, types: number[]][] = [
  [GL.TEXTURE_2D, [GL.SAMPLER_2D, GL.SAMPLER_2D_SHADOW, GL.INT_SAMPLER_2D, GL.UNSIGNED_INT_SAMPLER_2D]],
  [GL.TEXTURE_CUBE_MAP, [GL.SAMPLER_CUBE, GL.SAMPLER_CUBE_SHADOW, GL.INT_SAMPLER_CUBE, GL.UNSIGNED_INT_SAMPLER_CUBE]],
  [GL.TEXTURE_3D, [GL.SAMPLER_3D, GL.INT_SAMPLER_3D, GL.UNSIGNED_INT_SAMPLER_3D]],
  [
    GL.TEXTURE_2D_ARRAY,
    [GL.SAMPLER_2D_ARRAY, GL.SAMPLER_2D_ARRAY_SHADOW, GL.INT_SAMPLER_2D_ARRAY, GL.UNSIGNED_INT_SAMPLER_2D_ARRAY],
  ],
];
const TARGET_OF = new Map(SAMPLER_TYPES.flatMap(([target, types]) => types.map((type) => [type, target] as const)));
const LAST_INDEX = /\[(\d+)\]$/;

/** Where a uniform location writes: into the values of a uniform, from an index on. */
export interface UniformPlace {
  values: number[];
  index: number;
}

/** One sampler. Its texture unit is its value, and 0 until that is set. */
export interface Sampler extends UniformPlace {
  target: number;
}

/** The integer uniforms of one link of a program. Asking the browser for a value would wait for the GPU. */
export class ProgramUniforms {
  samplers: Sampler[] | undefined;
  readonly #values = new Map<string, number[]>();

  place(name: string): UniformPlace {
    const uniform = name.replace(LAST_INDEX, '');
    const values = this.#values.get(uniform) ?? [];
    this.#values.set(uniform, values);
    return { values, index: Number(LAST_INDEX.exec(name)?.[1] ?? 0) };
  }

  findSamplers(active: (WebGLActiveInfo | null)[]): Sampler[] {
    this.samplers = active.flatMap((uniform) => {
      const target = uniform && TARGET_OF.get(uniform.type);
      if (!target) return [];
      const { values } = this.place(uniform.name);
      return Array.from({ length: uniform.size }, (_, index) => ({ values, index, target }));
    });
    return this.samplers;
  }
}
