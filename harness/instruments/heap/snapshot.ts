import type { Position } from '../../model/position.js';

type TraceTree = (number | TraceTree)[];

/** V8's `.heapsnapshot` format: tables of numbers, whose columns `meta` names. */
export interface RawSnapshot {
  snapshot: {
    meta: Record<`${'node' | 'edge' | 'location' | 'trace_function_info' | 'trace_node'}_fields`, string[]> &
      Record<'node_types' | 'edge_types', [string[]]>;
  };
  nodes: Uint32Array;
  edges: Uint32Array;
  locations: number[];
  strings: string[];
  trace_function_infos: number[];
  trace_tree: TraceTree;
}

export interface Edge {
  type: string;
  /** Empty for an element of an array. */
  name: string;
  to: number;
}

/** A function on a stack, at the position where it begins. */
export interface StackFunction {
  name: string;
  start: Position;
}

function column(table: ArrayLike<number>, fields: string[], name: string): (row: number) => number {
  const offset = fields.indexOf(name);
  return (row) => (offset < 0 ? 0 : (table[row * fields.length + offset] as number));
}

/** A heap as a graph. A node is its index, and node 0 is the root. */
export class Snapshot {
  readonly length: number;
  /** It lasts from snapshot to snapshot. */
  readonly id: (node: number) => number;
  readonly size: (node: number) => number;
  readonly type: (node: number) => string;
  readonly name: (node: number) => string;
  /** What `stacks` knows a node's making by; 0 if that was not tracked. */
  readonly trace: (node: number) => number;
  readonly edges: (node: number) => Edge[];
  readonly #raw: RawSnapshot;

  constructor(raw: RawSnapshot) {
    this.#raw = raw;
    const { meta } = raw.snapshot;
    const ofNode = (name: string) => column(raw.nodes, meta.node_fields, name);
    const ofEdge = (name: string) => column(raw.edges, meta.edge_fields, name);
    const [type, name, edgeCount] = [ofNode('type'), ofNode('name'), ofNode('edge_count')];
    this.length = raw.nodes.length / meta.node_fields.length;
    this.id = ofNode('id');
    this.size = ofNode('self_size');
    this.trace = ofNode('trace_node_id');
    this.type = (node) => meta.node_types[0][type(node)] ?? '';
    this.name = (node) => raw.strings[name(node)] ?? '';

    const firstEdges = new Uint32Array(this.length + 1);
    for (let node = 0; node < this.length; node++) firstEdges[node + 1] = (firstEdges[node] ?? 0) + edgeCount(node);
    const [edgeType, edgeName, target] = [ofEdge('type'), ofEdge('name_or_index'), ofEdge('to_node')];
    this.edges = (node) => {
      const edges: Edge[] = [];
      for (let edge = firstEdges[node] ?? 0; edge < (firstEdges[node + 1] ?? 0); edge++) {
        const type = meta.edge_types[0][edgeType(edge)] ?? '';
        const name = type === 'element' || type === 'hidden' ? '' : (raw.strings[edgeName(edge)] ?? '');
        edges.push({ type, name, to: target(edge) / meta.node_fields.length });
      }
      return edges;
    };
  }

  /** Where a node's edge of that name leads. */
  follow(node: number | undefined, name: string): number | undefined {
    return node === undefined ? undefined : this.edges(node).find((edge) => edge.name === name)?.to;
  }

  /** For each function, and each instance of a class, the id of the script that defines it. */
  scripts(): Map<number, number> {
    const { locations, snapshot } = this.#raw;
    const { location_fields: fields, node_fields: nodeFields } = snapshot.meta;
    const [node, script] = [column(locations, fields, 'object_index'), column(locations, fields, 'script_id')];
    const scripts = new Map<number, number>();
    for (let row = 0; row < locations.length / fields.length; row++)
      scripts.set(node(row) / nodeFields.length, script(row));
    return scripts;
  }

  /** The tracked stacks by `trace`, innermost function first. */
  stacks(): Map<number, StackFunction[]> {
    const { strings, snapshot, trace_function_infos: infos, trace_tree: tree } = this.#raw;
    const { trace_function_info_fields: infoFields, trace_node_fields: fields } = snapshot.meta;
    const info = (row: number, name: string) => column(infos, infoFields, name)(row);
    const stacks = new Map<number, StackFunction[]>();
    const visit = (rows: TraceTree, callers: StackFunction[]) => {
      for (let at = 0; at < rows.length; at += fields.length) {
        const field = (name: string) => rows[at + fields.indexOf(name)];
        const row = field('function_info_index') as number;
        const start: Position = [strings[info(row, 'script_name')] ?? '', info(row, 'line'), info(row, 'column')];
        const stack = [{ name: strings[info(row, 'name')] ?? '', start }, ...callers];
        stacks.set(field('id') as number, stack);
        visit(field('children') as TraceTree, stack);
      }
    };
    visit(tree, []);
    return stacks;
  }
}
