import { type GraphNode, type Input, type MasterDefinition, PROPERTIES, SURFACE_DEFAULTS } from '../graph.js';
import { LIMITS } from '../limits.js';
import { MaterialError } from '../material-error.js';
import { canonical, constant, type Instruction, type Ir, type Operation, present } from './ir.js';
import { channelIndices, widthOf } from './node-types.js';
import { type CheckedGraph, type CheckedMaster, placeOf } from './validation.js';

/** One instruction or, for a surface, one for each of `PROPERTIES`. */
type Value = readonly Instruction[];

function widen(value: Instruction, width: number): Instruction {
  if (value.width >= width) return value;
  return { op: 'combine', width, args: Array.from({ length: width }, () => value), place: value.place };
}

function lowerNode(node: Exclude<GraphNode, { op: 'call' }>, place: string, read: (input: Input) => Value): Value {
  const one = (input: Input, index = 0) => present(read(input)[index]);
  const make = (operation: Operation, width: number, ...args: Instruction[]): Instruction => ({
    ...operation,
    width,
    args,
    place,
  });
  const matched = (...args: Instruction[]) => {
    const width = Math.max(...args.map((arg) => arg.width));
    return args.map((arg) => widen(arg, width));
  };
  const math = (op: Exclude<Operation['op'], 'constant' | 'parameter' | 'swizzle'>, ...operands: Instruction[]) => {
    const args = matched(...operands);
    return make({ op }, op === 'dot' ? 1 : present(args[0]).width, ...args);
  };

  switch (node.op) {
    case 'constant':
      return read(node.value);
    case 'uv':
      return [make({ op: 'uv' }, 2)];
    case 'vertexColor':
      return [make({ op: 'vertexColor' }, 4)];
    case 'sample': {
      const uv = node.uv === undefined ? make({ op: 'uv' }, 2) : widen(one(node.uv), 2);
      return [make({ op: 'sample' }, 4, one(node.texture), uv)];
    }
    case 'swizzle': {
      const [value, width] = [one(node.value), node.channels.length];
      if (value.width === 1) return [widen(value, width)];
      return [make({ op: 'swizzle', channels: channelIndices(node.channels) }, width, value)];
    }
    case 'combine': {
      const parts = node.parts.map((part) => one(part));
      const width = parts.reduce((sum, part) => sum + part.width, 0);
      return [make({ op: 'combine' }, width, ...parts)];
    }
    case 'lerp':
      return read(node.a).map((a, index) => math('lerp', a, one(node.b, index), one(node.t)));
    case 'normalDecode': {
      const texel = make({ op: 'swizzle', channels: [0, 1, 2] }, 3, one(node.value));
      const signed = math('subtract', math('multiply', texel, one(2)), one(1));
      const scale = one(node.scale ?? 1);
      return [math('normalize', math('multiply', signed, make({ op: 'combine' }, 3, scale, scale, one(1))))];
    }
    case 'switch':
      return read(node.on).map((on, index) => {
        const branches = matched(on, one(node.off, index));
        return make({ op: 'select' }, present(branches[0]).width, one(node.when), ...branches);
      });
    case 'surface':
      return PROPERTIES.map((name) => widen(one(node[name] ?? SURFACE_DEFAULTS[name]), SURFACE_DEFAULTS[name].length));
    case 'property':
      return [one(node.surface, PROPERTIES.indexOf(node.name))];
    default:
      return ['value' in node ? math(node.op, one(node.value)) : math(node.op, one(node.a), one(node.b))];
  }
}

/** Inlines functions, splits surfaces into their properties, and keeps those that the shading model reads. */
export function lower({ graph, functions }: CheckedMaster, shading: MasterDefinition['shading']): Ir {
  let nodeCount = 0;

  function lowerGraph({ nodes, output, place: graphPlace }: CheckedGraph, values: Map<string, Value>): Value {
    nodeCount += nodes.length;
    if (nodeCount > LIMITS.nodes) {
      throw new MaterialError(
        `${graph.place}: with its functions inlined it has over ${LIMITS.nodes} nodes. Split it.`,
      );
    }
    for (const node of nodes) {
      const place = placeOf(graphPlace, node);
      const read = (input: Input) =>
        typeof input === 'string' ? present(values.get(input)) : [constant([input].flat(), place)];
      if (node.op === 'call') {
        const callee = present(functions.get(node.function));
        const args = [...callee.inputs].map(([name, type]): [string, Value] => [
          name,
          read(present(node.arguments[name])).map((part) => widen(part, widthOf(type))),
        ]);
        values.set(node.id, lowerGraph(callee, new Map(args)));
      } else values.set(node.id, lowerNode(node, place, read));
    }
    return present(values.get(output));
  }

  const parameters = [...graph.inputs].map(([name, type]): [string, Value] => [
    name,
    [{ op: 'parameter', name, width: widthOf(type), args: [], place: graph.place }],
  ]);
  const surface = lowerGraph(graph, new Map(parameters));
  const read = shading === 'unlit' ? (['baseColor', 'emissive'] as const) : PROPERTIES;
  return canonical(new Map(read.map((name) => [name, present(surface[PROPERTIES.indexOf(name)])])));
}
