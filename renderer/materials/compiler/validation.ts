import type { Graph, GraphNode, Input, MasterDefinition, Type } from '../graph.js';
import { LIMITS } from '../limits.js';
import { MaterialError, quoted } from '../material-error.js';
import { dependencyOrder } from './dependency-order.js';
import { inferType, inputsOf, type Signature, typeOfWidth } from './node-types.js';

/** A graph without loops or type errors, whose nodes each come after those they read. */
export interface CheckedGraph extends Graph, Signature {
  place: string;
}

export interface CheckedMaster {
  graph: CheckedGraph;
  functions: ReadonlyMap<string, CheckedGraph>;
}

function refuse(place: string, problem: string): never {
  throw new MaterialError(`${place}: ${problem}.`);
}

export const placeOf = (graphPlace: string, node: GraphNode) => `${graphPlace}, node "${node.id}"`;

function describeLoop(names: string[]): string {
  const shown = names.length > 12 ? [...names.slice(0, 6), '…', ...names.slice(-5)] : names;
  return `${shown.join(' → ')}. Remove one of these links`;
}

function sortNodes(place: string, graph: Graph, inputs: Signature['inputs']): GraphNode[] {
  const byId = new Map<Input, GraphNode>();
  for (const node of graph.nodes) {
    if (byId.has(node.id) || inputs.has(node.id)) {
      refuse(placeOf(place, node), 'another node, parameter or input has this id. Rename one of them');
    }
    byId.set(node.id, node);
  }
  return dependencyOrder(
    graph.nodes,
    (node) => inputsOf(node).flatMap((input) => byId.get(input) ?? []),
    (loop) => refuse(place, `nodes read each other in a loop: ${describeLoop(loop.map((node) => node.id))}`),
  );
}

function checkGraph(
  place: string,
  graph: Graph,
  inputs: Signature['inputs'],
  functions: CheckedMaster['functions'],
): CheckedGraph {
  const nodes = sortNodes(place, graph, inputs);
  const types = new Map(inputs);
  for (const node of nodes) {
    const fail = (problem: string) => refuse(placeOf(place, node), problem);
    const typeOf = (input: Input): Type =>
      typeof input === 'string'
        ? (types.get(input) ?? fail(`it reads "${input}", but no node, parameter or input has that id`))
        : typeOfWidth([input].flat().length);
    types.set(node.id, inferType(node, { typeOf, functions, fail }));
  }
  const returns = types.get(graph.output) ?? refuse(place, `the output is "${graph.output}", but no node has that id`);
  return { place, nodes, output: graph.output, inputs, returns };
}

function checkFunctions(place: string, definition: MasterDefinition): CheckedMaster['functions'] {
  const entries = new Map(Object.entries(definition.functions ?? {}).map((entry) => [entry[0], entry]));
  const calleesFirst = dependencyOrder(
    entries.values(),
    ([, { nodes }]) =>
      nodes.map((node) => (node.op === 'call' ? entries.get(node.function) : undefined)).filter((entry) => !!entry),
    (loop) => refuse(place, `functions call each other in a loop: ${describeLoop(loop.map(([name]) => name))}`),
  );
  const checked = new Map<string, CheckedGraph>();
  for (const [name, source] of calleesFirst) {
    const inputs = new Map(Object.entries(source.inputs));
    checked.set(name, checkGraph(`${place}, function "${name}"`, source, inputs, checked));
  }
  return checked;
}

function checkLimits(place: string, { parameters = {}, functions = {} }: MasterDefinition): void {
  const types = Object.values(parameters).map(({ type }) => type);
  for (const [what, count] of [
    ['functions', Object.keys(functions).length],
    ['parameters', types.length],
    ['textures', types.filter((type) => type === 'texture').length],
    ['switches', types.filter((type) => type === 'switch').length],
  ] as const) {
    if (count > LIMITS[what]) refuse(place, `it has ${count} ${what}, and the limit is ${LIMITS[what]}. Split it`);
  }
}

/** Checks every node and function, used or not, so that flipping a switch or linking a node holds no surprise. */
export function checkMaster(definition: MasterDefinition): CheckedMaster {
  const place = `Master ${quoted([definition.name])}`;
  checkLimits(place, definition);
  const functions = checkFunctions(place, definition);
  const parameters = new Map(Object.entries(definition.parameters ?? {}).map(([name, { type }]) => [name, type]));
  const graph = checkGraph(place, definition, parameters, functions);
  if (graph.returns !== 'surface') {
    refuse(place, `the output "${graph.output}" is a ${graph.returns}. Pass it through a surface node`);
  }
  return { graph, functions };
}
