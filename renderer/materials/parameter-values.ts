import { widthOf } from './compiler/node-types.js';
import type { MasterDefinition, Parameter } from './graph.js';
import { LIMITS } from './limits.js';
import { MaterialError, quoted } from './material-error.js';
import { type TextureInfo, texelBlock } from './texture-size.js';

/** What is left out is the parameter's default texture, or a linear, repeating sampler. */
export interface TextureBinding<Texture = GPUTexture> {
  texture?: Texture;
  sampler?: GPUSampler;
}

export type ParameterValue<Texture = GPUTexture> =
  number | ArrayLike<number> | boolean | Texture | TextureBinding<Texture>;
export type Overrides<Texture = GPUTexture> = Readonly<Record<string, ParameterValue<Texture>>>;

/** A checked value of each parameter, by kind. */
export interface Values<Texture = GPUTexture> {
  factors: Map<string, readonly number[]>;
  switches: Map<string, boolean>;
  textures: Map<string, TextureBinding<Texture>>;
}

/** `GPUTextureUsage.TEXTURE_BINDING`, which Node lacks. */
const TEXTURE_BINDING = 4;

export function refuseValue({ name: master }: MasterDefinition, name: string, problem: string): never {
  throw new MaterialError(`Master "${master}", parameter "${name}": ${problem}.`);
}

export function parameterOf(definition: MasterDefinition, name: string): Parameter {
  const { parameters = {} } = definition;
  const parameter = Object.hasOwn(parameters, name) ? parameters[name] : undefined;
  return parameter ?? refuseValue(definition, name, `there is none such. It has ${quoted(Object.keys(parameters))}`);
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null;

function textureProblem(texture: TextureInfo & Partial<Omit<GPUTexture, 'format'>>): string | undefined {
  if (!isObject(texture) || !(texture.width > 0 && texture.height > 0))
    return 'expected a texture or { texture, sampler }';
  const { format, dimension = '2d', depthOrArrayLayers = 1, sampleCount = 1, usage = TEXTURE_BINDING } = texture;
  if (!texelBlock(format)) return `the format ${format} cannot be filtered. Use one such as rgba8unorm or rgba16float`;
  if (dimension !== '2d' || depthOrArrayLayers > 1 || sampleCount > 1)
    return 'expected a 2D texture of one layer and one sample';
  return usage & TEXTURE_BINDING ? undefined : 'the texture lacks the usage TEXTURE_BINDING';
}

/** Checks a value and stores a copy of it. When it throws, `values` is as it was. */
export function assign<Texture extends TextureInfo>(
  definition: MasterDefinition,
  values: Values<Texture>,
  name: string,
  value: ParameterValue<Texture>,
): void {
  const { type } = parameterOf(definition, name);
  const refuse = (problem: string) => refuseValue(definition, name, problem);
  if (type === 'switch') {
    values.switches.set(name, typeof value === 'boolean' ? value : refuse('a switch takes true or false'));
  } else if (type === 'texture') {
    // A binding is a plain object with no other keys; anything else has to be a texture.
    const isBinding =
      isObject(value) &&
      Object.getPrototypeOf(value) === Object.prototype &&
      Object.keys(value).every((key) => key === 'texture' || key === 'sampler');
    const binding = (isBinding ? { ...value } : { texture: value ?? null }) as TextureBinding<Texture>;
    const problem = binding.texture === undefined ? undefined : textureProblem(binding.texture);
    if (problem) refuse(problem);
    if (binding.sampler !== undefined && String(binding.sampler) !== '[object GPUSampler]') {
      refuse('sampler must be a GPUSampler, from device.createSampler()');
    }
    values.textures.set(name, binding);
  } else {
    const numbers = isObject(value) && 'length' in value ? Array.from(value) : [value];
    const usable = numbers.filter(
      (each): each is number => typeof each === 'number' && Math.abs(each) <= LIMITS.magnitude,
    );
    if (numbers.length !== widthOf(type) || usable.length < numbers.length) {
      refuse(
        `a ${type} takes ${type === 'float' ? 'a finite number' : `${widthOf(type)} finite numbers`}, not [${numbers}]`,
      );
    }
    values.factors.set(name, usable);
  }
}

export function defaultValues(definition: MasterDefinition): Values {
  const values: Values = { factors: new Map(), switches: new Map(), textures: new Map() };
  for (const [name, parameter] of Object.entries(definition.parameters ?? {})) {
    assign(definition, values, name, parameter.type === 'texture' ? {} : parameter.default);
  }
  return values;
}

export function overridden<Texture extends TextureInfo>(
  definition: MasterDefinition,
  { factors, switches, textures }: Values<Texture>,
  overrides: Overrides<Texture>,
): Values<Texture> {
  const values = { factors: new Map(factors), switches: new Map(switches), textures: new Map(textures) };
  for (const [name, value] of Object.entries(overrides)) assign(definition, values, name, value);
  return values;
}
