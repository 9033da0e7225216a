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
  /** `assign` writes into these lists, so no two materials share one. */
  factors: Map<string, number[]>;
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

const isUsable = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= LIMITS.magnitude;
const isList = (value: unknown): value is ArrayLike<unknown> => isObject(value) && 'length' in value;

/** Makes no garbage, since animation calls it for every instance in every frame. */
function assignFactor(
  definition: MasterDefinition,
  factors: Values['factors'],
  name: string,
  type: Parameters<typeof widthOf>[0],
  value: unknown,
): void {
  const width = widthOf(type);
  const list = isList(value) ? value : undefined;
  let fits = (list ? list.length : 1) === width;
  for (let at = 0; fits && at < width; at++) fits = isUsable(list ? list[at] : value);
  if (!fits) {
    const wanted = type === 'float' ? 'a finite number' : `${width} finite numbers`;
    refuseValue(definition, name, `a ${type} takes ${wanted}, not [${list ? Array.from(list) : [value]}]`);
  }
  const factor = factors.get(name) ?? [];
  for (let at = 0; at < width; at++) factor[at] = Number(list ? list[at] : value);
  factors.set(name, factor);
}

/** Checks a value and stores a copy of it. When it throws, `values` is as it was. */
export function assign<Texture extends TextureInfo>(
  definition: MasterDefinition,
  values: Values<Texture>,
  name: string,
  value: ParameterValue<Texture>,
): void {
  const { type } = parameterOf(definition, name);
  if (type === 'switch') {
    values.switches.set(
      name,
      typeof value === 'boolean' ? value : refuseValue(definition, name, 'a switch takes true or false'),
    );
  } else if (type === 'texture') {
    // A binding is a plain object with no other keys; anything else has to be a texture.
    const isBinding =
      isObject(value) &&
      Object.getPrototypeOf(value) === Object.prototype &&
      Object.keys(value).every((key) => key === 'texture' || key === 'sampler');
    const binding = (isBinding ? { ...value } : { texture: value ?? null }) as TextureBinding<Texture>;
    const problem = binding.texture === undefined ? undefined : textureProblem(binding.texture);
    if (problem) refuseValue(definition, name, problem);
    if (binding.sampler !== undefined && String(binding.sampler) !== '[object GPUSampler]') {
      refuseValue(definition, name, 'sampler must be a GPUSampler, from device.createSampler()');
    }
    values.textures.set(name, binding);
  } else {
    assignFactor(definition, values.factors, name, type, value);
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
  const ownFactors = new Map<string, number[]>();
  for (const [name, factor] of factors) ownFactors.set(name, [...factor]);
  const values = { factors: ownFactors, switches: new Map(switches), textures: new Map(textures) };
  for (const [name, value] of Object.entries(overrides)) assign(definition, values, name, value);
  return values;
}
