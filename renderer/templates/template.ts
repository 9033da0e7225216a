import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import en from 'zod/v4/locales/en.js';
import { refuse } from './template-error.js';

const index = z.int();
const positive = z.number().check(z.positive());
const notNegative = z.number().check(z.nonnegative());
const vector = z.tuple([z.number(), z.number(), z.number()]);
const list = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), []);

const object = z.strictObject({
  name: z._default(z.string(), ''),
  /** An index into `objects`. Without one, the object hangs from the instance's root. */
  parent: z.nullish(index),
  position: z._default(vector, [0, 0, 0]),
  /** A quaternion: x, y, z, w. */
  rotation: z._default(z.tuple([z.number(), z.number(), z.number(), z.number()]), [0, 0, 0, 1]),
  scale: z._default(vector, [1, 1, 1]),
  pivot: z.optional(vector),
  userData: z.optional(z.record(z.string(), z.json())),
});

const mesh = z.strictObject({
  object: index,
  geometry: z.templateLiteral(['geometry-', z.int()], 'expected a handle from addGeometry()'),
  material: z.templateLiteral(['material-', z.int()], 'expected a handle from addMaterial()'),
  /** An index into `skeletons`, which makes the mesh skinned. */
  skeleton: z.optional(index),
  /** One for each morph target of the geometry. */
  weights: z.optional(z.array(z.number())),
  castShadow: z._default(z.boolean(), false),
  receiveShadow: z._default(z.boolean(), false),
});

const camera = z.discriminatedUnion('type', [
  z.strictObject({
    object: index,
    type: z.literal('perspective'),
    /** Vertical, in degrees. */
    fov: positive.check(z.lt(180)),
    aspect: z._default(positive, 1),
    near: positive,
    far: positive,
  }),
  z.strictObject({
    object: index,
    type: z.literal('orthographic'),
    width: z.number(),
    height: z.number(),
    near: z.number(),
    far: z.number(),
  }),
]);

/** The colour is linear RGB. Directional and spot lights shine along their object's −Z. */
const glow = { object: index, color: z._default(vector, [1, 1, 1]), intensity: z._default(notNegative, 1) };
const range = z._default(notNegative, 0);
const light = z.discriminatedUnion('type', [
  z.strictObject({ ...glow, type: z.literal('directional') }),
  z.strictObject({ ...glow, type: z.literal('point'), range }),
  z.strictObject({
    ...glow,
    type: z.literal('spot'),
    range,
    /** From the axis to the edge of the cone, in radians. */
    angle: z._default(positive, Math.PI / 4),
    penumbra: z._default(notNegative.check(z.lte(1)), 0),
  }),
]);

const skeleton = z.strictObject({
  /** Indices into `objects`, in the order that the geometry's `skinIndex` counts them. */
  joints: z.array(index).check(z.minLength(1)),
  /** For each joint, 16 numbers in column order. */
  inverseBindMatrices: z.array(z.array(z.number()).check(z.length(16))),
});

const track = z.strictObject({
  object: index,
  property: z.enum(['position', 'rotation', 'scale', 'weights']),
  /** As in glTF, a `cubic` key holds its in-tangent, its value and its out-tangent. */
  interpolation: z._default(z.enum(['step', 'linear', 'cubic']), 'linear'),
  times: z.array(notNegative).check(z.minLength(1)),
  values: z.array(z.number()),
});

const template = z.strictObject({
  name: z._default(z.string(), ''),
  objects: z.array(object),
  groups: list(z.strictObject({ object: index })),
  meshes: list(mesh),
  cameras: list(camera),
  lights: list(light),
  bones: list(z.strictObject({ object: index })),
  skeletons: list(skeleton),
  animations: list(z.strictObject({ name: z.string(), duration: z.optional(notNegative), tracks: z.array(track) })),
});

/** A model as plain data, as you write it. */
export type TemplateData = z.input<typeof template>;
/** The same, with every default filled in. */
export type Template = z.output<typeof template>;
export type MeshEntry = z.output<typeof mesh>;
export type CameraEntry = z.output<typeof camera>;
export type LightEntry = z.output<typeof light>;
export type Track = z.output<typeof track>;
export type Animation = Template['animations'][number];
export type GeometryHandle = `geometry-${number}`;
export type MaterialHandle = `material-${number}`;
export type Handle = GeometryHandle | MaterialHandle;

const { localeError } = en();

/** A deep, frozen copy of data that has the shape of a template. Its indices are not checked yet. */
export function parseTemplate(data: unknown): Template {
  const result = template.safeParse(data, { error: localeError });
  if (result.success) return deepFreeze(result.data);
  const [issue] = result.error.issues;
  return refuse(toDotPath(issue?.path ?? []) || 'the template', issue?.message ?? 'invalid');
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
