import { type GraphNode, type Input, PROPERTIES, SURFACE_DEFAULTS, type Type, VALUE_TYPES } from '../graph.js';
import { quoted } from '../material-error.js';

export interface Signature {
  inputs: ReadonlyMap<string, Type>;
  returns: Type;
}

interface Scope {
  typeOf(input: Input): Type;
  functions: ReadonlyMap<string, Signature>;
  fail(problem: string): never;
}

/** The number of components; 0 for what is not a number or vector. */
export const widthOf = (type: Type) => (VALUE_TYPES as readonly Type[]).indexOf(type) + 1;

export function typeOfWidth(width: number): Type {
  const type = VALUE_TYPES[width - 1];
  if (!type) throw new RangeError(`No type has ${width} components.`);
  return type;
}

export const channelIndices = (channels: string) => [...channels].map((channel) => 'xyzwrgba'.indexOf(channel) % 4);

export function inputsOf(node: GraphNode): readonly Input[] {
  if (node.op === 'combine') return node.parts;
  if (node.op === 'call') return Object.values(node.arguments);
  const settings = ['id', 'op', 'channels', 'name'];
  return Object.entries(node).flatMap(([field, input]) => (settings.includes(field) ? [] : [input]));
}

/** The type that a node yields. A float stands in for any vector, and nothing else converts. */
export function inferType(node: GraphNode, { typeOf, functions, fail }: Scope): Type {
  const show = (input: Input) => `${JSON.stringify(input)} is a ${typeOf(input)}`;
  const width = (input: Input) => widthOf(typeOf(input)) || fail(`${node.op} takes numbers, but ${show(input)}`);
  const expect = (field: string, input: Input | undefined, type: Type) => {
    if (input === undefined || typeOf(input) === type || (typeOf(input) === 'float' && widthOf(type))) return;
    const remedy = widthOf(type) && widthOf(typeOf(input)) ? '. Use a swizzle or combine node' : '';
    fail(`${field} must be a ${type}, but ${show(input)}${remedy}`);
  };
  const common = (...inputs: Input[]) => {
    const widest = Math.max(...inputs.map(width));
    if (inputs.some((input) => width(input) !== 1 && width(input) !== widest)) {
      fail(`${node.op} takes vectors of one size, but ${inputs.map(show).join(' and ')}. Use a swizzle node`);
    }
    return typeOfWidth(widest);
  };

  switch (node.op) {
    case 'uv':
      return 'vec2';
    case 'vertexColor':
      return 'vec4';
    case 'sample':
      expect('texture', node.texture, 'texture');
      expect('uv', node.uv, 'vec2');
      return 'vec4';
    case 'normalize':
      return width(node.value) > 1 ? typeOf(node.value) : fail(`normalize takes a vector, but ${show(node.value)}`);
    case 'constant':
    case 'abs':
    case 'fract':
    case 'saturate':
    case 'sin':
      return common(node.value);
    case 'dot':
      return common(node.a, node.b) === 'float' ? fail('dot takes vectors, but both are floats') : 'float';
    case 'swizzle':
      if (Math.max(...channelIndices(node.channels)) >= width(node.value)) {
        fail(`it reads the channels ${node.channels}, but ${show(node.value)}`);
      }
      return typeOfWidth(node.channels.length);
    case 'combine': {
      const total = node.parts.reduce<number>((sum, part) => sum + width(part), 0);
      return total <= 4 ? typeOfWidth(total) : fail(`its parts have ${total} components, and a vector holds 4`);
    }
    case 'lerp':
      if (typeOf(node.a) !== 'surface') return common(node.a, node.b, node.t);
      expect('b', node.b, 'surface');
      expect('t', node.t, 'float');
      return 'surface';
    case 'normalDecode':
      if (width(node.value) < 3) fail(`normalDecode takes a vec3 or vec4, but ${show(node.value)}`);
      expect('scale', node.scale, 'float');
      return 'vec3';
    case 'switch':
      expect('when', node.when, 'switch');
      if (widthOf(typeOf(node.on))) return common(node.on, node.off);
      expect('off', node.off, typeOf(node.on));
      return typeOf(node.on);
    case 'surface':
      for (const name of PROPERTIES) expect(name, node[name], typeOfWidth(SURFACE_DEFAULTS[name].length));
      return 'surface';
    case 'property':
      expect('surface', node.surface, 'surface');
      return typeOfWidth(SURFACE_DEFAULTS[node.name].length);
    case 'call': {
      const { inputs, returns } =
        functions.get(node.function) ?? fail(`it calls "${node.function}", which is not in the master's functions`);
      const given = new Map(Object.entries(node.arguments));
      for (const [name, input] of given) {
        const type = inputs.get(name) ?? fail(`"${node.function}" has no input "${name}": ${quoted(inputs.keys())}`);
        expect(`the argument ${name}`, input, type);
      }
      const missing = [...inputs.keys()].filter((name) => !given.has(name));
      return missing.length > 0 ? fail(`"${node.function}" also needs ${quoted(missing)}`) : returns;
    }
    default:
      return common(node.a, node.b);
  }
}
