import * as z from 'zod/mini';
import { type $ZodIssue, toDotPath } from 'zod/v4/core';
import en from 'zod/v4/locales/en.js';
import { LIMITS } from './limits.js';
import { MaterialError } from './material-error.js';

export const VALUE_TYPES = ['float', 'vec2', 'vec3', 'vec4'] as const;
export const UNARY_OPS = ['abs', 'fract', 'normalize', 'saturate', 'sin'] as const;
export const BINARY_OPS = ['add', 'subtract', 'multiply', 'divide', 'min', 'max', 'power', 'dot'] as const;

/** A surface's properties, each with the value it has when the graph leaves it out. */
export const SURFACE_DEFAULTS = {
  baseColor: [1, 1, 1],
  metallic: [0],
  roughness: [1],
  normal: [0, 0, 1],
  emissive: [0, 0, 0],
  occlusion: [1],
} as const;

export type Property = keyof typeof SURFACE_DEFAULTS;
export const PROPERTIES = Object.keys(SURFACE_DEFAULTS) as Property[];

const id = z.string().check(z.minLength(1));
/** Parameter names reach the WGSL, so they are identifiers. */
const name = z.string().check(z.regex(/^[A-Za-z]\w{0,63}$/, 'A name is a letter, then up to 63 letters, digits or _'));
const scalar = z.number().check(z.gte(-LIMITS.magnitude), z.lte(LIMITS.magnitude));
const vector = (length: number) => z.readonly(z.array(scalar).check(z.length(length)));
const literal = z.union([scalar, z.readonly(z.array(scalar).check(z.minLength(2), z.maxLength(4)))], {
  error: 'Expected a finite number, or 2 to 4 of them',
});
const input = z.union([id, literal], { error: 'Expected the id of a node, a finite number, or 2 to 4 numbers' });
const optional = z.optional(input);

const node = z.discriminatedUnion('op', [
  z.strictObject({ id, op: z.literal('constant'), value: literal }),
  z.strictObject({ id, op: z.enum(['uv', 'vertexColor']) }),
  z.strictObject({ id, op: z.literal('sample'), texture: id, uv: optional }),
  z.strictObject({ id, op: z.enum(UNARY_OPS), value: input }),
  z.strictObject({ id, op: z.enum(BINARY_OPS), a: input, b: input }),
  z.strictObject({
    id,
    op: z.literal('swizzle'),
    value: input,
    channels: z.string().check(z.regex(/^([xyzw]{1,4}|[rgba]{1,4})$/, 'Expected 1 to 4 of xyzw, or of rgba')),
  }),
  z.strictObject({ id, op: z.literal('combine'), parts: z.readonly(z.array(input).check(z.minLength(2))) }),
  z.strictObject({ id, op: z.literal('lerp'), a: input, b: input, t: input }),
  z.strictObject({ id, op: z.literal('normalDecode'), value: input, scale: optional }),
  z.strictObject({ id, op: z.literal('switch'), when: id, on: input, off: input }),
  z.strictObject({
    id,
    op: z.literal('surface'),
    baseColor: optional,
    metallic: optional,
    roughness: optional,
    normal: optional,
    emissive: optional,
    occlusion: optional,
  }),
  z.strictObject({ id, op: z.literal('property'), surface: id, name: z.enum(PROPERTIES) }),
  z.strictObject({ id, op: z.literal('call'), function: name, arguments: z.record(name, input) }),
]);

const parameter = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('float'), default: scalar }),
  z.strictObject({ type: z.literal('vec2'), default: vector(2) }),
  z.strictObject({ type: z.literal('vec3'), default: vector(3) }),
  z.strictObject({ type: z.literal('vec4'), default: vector(4) }),
  z.strictObject({ type: z.literal('texture'), default: z.enum(['white', 'black', 'normal']) }),
  z.strictObject({ type: z.literal('switch'), default: z.boolean() }),
]);

const type = z.enum([...VALUE_TYPES, 'texture', 'switch', 'surface']);
const graph = { nodes: z.readonly(z.array(node).check(z.maxLength(LIMITS.nodes))), output: id };
const materialFunction = z.strictObject({ inputs: z.record(name, type), ...graph });
const master = z.strictObject({
  name: id,
  shading: z.enum(['unlit', 'standard']),
  doubleSided: z.optional(z.boolean()),
  parameters: z.optional(z.record(name, parameter)),
  functions: z.optional(z.record(name, materialFunction)),
  ...graph,
});

export type Type = z.infer<typeof type>;
export type Literal = z.infer<typeof literal>;
/** A literal, or the id of a node, parameter or function input. */
export type Input = z.infer<typeof input>;
export type GraphNode = z.infer<typeof node>;
export type Parameter = z.infer<typeof parameter>;
export type DefaultTexture = Extract<Parameter, { type: 'texture' }>['default'];
export type MaterialFunction = z.infer<typeof materialFunction>;
export type MasterDefinition = z.infer<typeof master>;
export type Graph = Pick<MasterDefinition, 'nodes' | 'output'>;

function member(value: unknown, key: PropertyKey): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
}

function describeIssue(source: unknown, issue: $ZodIssue): string {
  const nodeAt = issue.path.findIndex((key, index) => issue.path[index - 1] === 'nodes' && typeof key === 'number');
  const nodeId = nodeAt < 0 ? undefined : member(issue.path.slice(0, nodeAt + 1).reduce(member, source), 'id');
  const place = toDotPath(issue.path) + (typeof nodeId === 'string' ? ` (node "${nodeId}")` : '');
  const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  return place ? `  ${place}: ${message}` : `  ${message}`;
}

/** Checks a definition's shape and returns a deep copy, so that the caller's later edits cannot reach a master. */
export function parseDefinition(source: unknown): MasterDefinition {
  const parsed = master.safeParse(source, { error: en().localeError });
  if (parsed.success) return parsed.data;
  const title = member(source, 'name');
  const problems = parsed.error.issues.slice(0, 10).map((issue) => describeIssue(source, issue));
  throw new MaterialError(
    [`${typeof title === 'string' ? `Master "${title}"` : 'The master'} is not valid:`, ...problems].join('\n'),
  );
}
