import type { Node, NodeMaterial } from 'three/webgpu';
import { Forwarder } from './forwarder.js';
import type { LeafNodes, LeafRecord, LeafValue } from './leaf.js';

/** The part of a material that is shared: `vertexNode`, `colorNode`, `depthNode` and every other node. */
export type NodeSlots<Base extends NodeMaterial = NodeMaterial> = Pick<Base, keyof Base & `${string}Node`>;

/** Sets nodes on a scratch material. It runs once for each configuration, and sees no material's values. */
export type GraphFactory<Base extends NodeMaterial, Leaves, Key> = (
  material: NodeSlots<Base>,
  leaves: LeafNodes<Leaves>,
  key: Readonly<Key>,
) => void;

function nodesSetBy(fill: () => void, scratch: NodeMaterial): Record<string, Node> {
  const before: Record<string, unknown> = { ...scratch };
  fill();
  const changed = Object.entries(scratch).filter(([name, value]) => value !== before[name] && name !== 'version');
  const stray = changed.find(([, value]) => value?.isNode !== true);
  if (stray) {
    throw new Error(
      `The factory set "${stray[0].replace(/^_/, '')}" to something other than a node, and only nodes are shared. ` +
        'Set it on each material, or pass it to the constructor.',
    );
  }
  if (changed.length === 0) {
    throw new Error('The factory set no node. Assign to its first argument, as in material.colorNode = leaves.tint.');
  }
  return Object.fromEntries(changed);
}

/** The nodes of one configuration. Materials on it have equal cache keys in three, and so share one node build. */
export class Graph {
  readonly #forwarder: Forwarder;
  readonly #nodes: Record<string, Node>;

  constructor(examples: LeafRecord, scratch: NodeMaterial, fill: (leaves: Record<string, Node>) => void) {
    this.#forwarder = new Forwarder(examples);
    const leaves = Object.fromEntries([...this.#forwarder.leaves].map(([name, { node }]) => [name, node]));
    this.#nodes = nodesSetBy(() => fill(Object.freeze(leaves)), scratch);
  }

  /** Whether a material can stay on this graph with that value in that leaf. */
  accepts(name: string, value: LeafValue | undefined): boolean {
    return this.#forwarder.leaves.get(name)?.accepts(value) ?? value === undefined;
  }

  /** False once one of the textures was changed in place so that it needs other code. */
  acceptsTextures(values: LeafRecord): boolean {
    for (const leaf of this.#forwarder.leaves.values()) {
      if (leaf.standIn && !leaf.accepts(values[leaf.name])) return false;
    }
    return true;
  }

  add(material: NodeMaterial, values: LeafRecord): void {
    this.#forwarder.materials.set(material, values);
    Object.assign(material, this.#nodes);
  }

  remove(material: NodeMaterial): void {
    this.#forwarder.materials.delete(material);
    for (const slot of Object.keys(this.#nodes)) Reflect.set(material, slot, null);
    this.release();
  }

  /**
   * Names this graph's nodes by id. three hashes their whole trees instead, once for each material, and that hash moves
   * when the first build turns an `Fn`'s plain arguments into nodes, which would cost a second build.
   */
  cacheKeyOf(material: NodeMaterial): string {
    let cacheKey = material.type;
    for (const [slot, node] of Object.entries(material)) {
      if (node?.isNode !== true || slot.startsWith('_')) continue;
      cacheKey += node === this.#nodes[slot] ? `,${slot}#${node.id}` : `,${slot}=${node.getCacheKey(true)}`;
    }
    return cacheKey;
  }

  /** Drops any texture left over from a draw that three did not finish. */
  release(): void {
    this.#forwarder.release();
  }
}
