import { type Material, stateOf } from './material.js';
import { type Overrides, overridden, parameterOf } from './parameter-values.js';
import { DEFAULT_TEXTURE, type TextureInfo, textureBytes } from './texture-size.js';

/** All but `permutations` describe the static permutation that the material selects. */
export interface Cost {
  /** IR operations per pixel after optimisation, samples included; the lighting comes on top. */
  operations: number;
  textureSamples: number;
  /** The distinct shaders that the master's static switches can select. */
  permutations: number;
  wgslBytes: number;
  /** Of the distinct textures sampled, with their mip levels, default textures included. */
  textureBytes: number;
  /** What one instance uploads when a factor changes. */
  uniformBytes: number;
}

/** What a material will cost. It needs no GPU: in `overrides`, a texture may be just its size and format. */
export function cost(material: Material, overrides: Overrides<TextureInfo> = {}): Cost {
  const { definition, compilation, values } = stateOf(material);
  const { switches, textures } = overridden<TextureInfo>(definition, values, overrides);
  const program = compilation.program((name) => switches.get(name) === true);
  const bytes = new Map<unknown, number>();
  for (const name of program.textures) {
    const texture = textures.get(name)?.texture;
    bytes.set(texture ?? parameterOf(definition, name).default, textureBytes(texture ?? DEFAULT_TEXTURE));
  }
  return {
    operations: program.operations,
    textureSamples: program.textureSamples,
    permutations: compilation.allPrograms().length,
    wgslBytes: program.wgsl.length,
    textureBytes: [...bytes.values()].reduce((sum, each) => sum + each, 0),
    uniformBytes: program.uniformBytes,
  };
}
