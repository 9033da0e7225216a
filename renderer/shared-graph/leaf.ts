import type {
  Color,
  CubeTexture,
  CubeTextureNode,
  Data3DTexture,
  Matrix3,
  Matrix4,
  Node,
  Texture,
  Texture3DNode,
  TextureNode,
  Vector2,
  Vector3,
  Vector4,
} from 'three/webgpu';

type MathValue = Vector2 | Vector3 | Vector4 | Color | Matrix3 | Matrix4;
export type LeafValue = number | boolean | MathValue | Texture;

/** A material's values by name. A leaf that is `undefined` or `null` is absent. */
export type LeafValues<Leaves> = { [Name in keyof Leaves]: LeafValue | null | undefined };
export type LeafRecord = Record<string, LeafValue | undefined>;

/** The graph serves many materials, so a leaf has no one value to read. */
interface Valueless {
  readonly value: never;
}

type TextureNodeOf<Value> = Value extends CubeTexture
  ? CubeTextureNode
  : Value extends Data3DTexture
    ? Texture3DNode
    : TextureNode;

interface UniformValues {
  float: number;
  bool: boolean;
  vec2: Vector2;
  vec3: Vector3;
  vec4: Vector4;
  color: Color;
  mat3: Matrix3;
  mat4: Matrix4;
}
export type UniformType = keyof UniformValues;

type NodeOf<Value> = Value extends Texture
  ? TextureNodeOf<Value> & Valueless
  : Value extends null | undefined
    ? undefined
    : { [Type in UniformType]: Value extends UniformValues[Type] ? Node<Type> : never }[UniformType];

/** What a factory gets: a node in place of each leaf that is present. */
export type LeafNodes<Leaves> = { readonly [Name in keyof Leaves]: NodeOf<Leaves[Name]> };

export function isTexture(value: unknown): value is Texture {
  return typeof value === 'object' && value !== null && 'isTexture' in value;
}

export function uniformTypeOf(value: unknown): UniformType | undefined {
  if (typeof value === 'number') return 'float';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value !== 'object' || value === null) return undefined;
  if ('isColor' in value) return 'color';
  if ('isVector2' in value) return 'vec2';
  if ('isVector3' in value) return 'vec3';
  if ('isVector4' in value) return 'vec4';
  if ('isMatrix3' in value) return 'mat3';
  if ('isMatrix4' in value) return 'mat4';
  return undefined;
}

/** Vectors, colours and matrices are copied, so that no two materials share one by accident. Textures are not. */
export function ownValue(name: string, value: unknown): LeafValue | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'number' || typeof value === 'boolean' || isTexture(value)) return value;
  if (uniformTypeOf(value)) return (value as MathValue).clone();
  const found = typeof value === 'object' ? (value.constructor?.name ?? 'object') : typeof value;
  throw new TypeError(
    `Leaf "${name}" cannot hold this ${found}. Give it a number, boolean, Vector2, Vector3, Vector4, Color, ` +
      'Matrix3, Matrix4 or Texture; what selects code belongs in the key.',
  );
}

export function ownValues(leaves: object): LeafRecord {
  return Object.fromEntries(Object.entries(leaves).map(([name, value]) => [name, ownValue(name, value)]));
}

export function bakedValueError(name: string): Error {
  return new Error(
    `The value of leaf "${name}" was used in a shared graph, where it would be the same for every material. ` +
      'Use the leaf as a node (a texture has .sample(), .load() and .size()), or move what selects code into the key.',
  );
}
