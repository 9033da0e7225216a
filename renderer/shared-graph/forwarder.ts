import { type Material, MaxMipLevelNode, Node, type NodeBuilder, type NodeFrame, NodeUpdateType } from 'three/webgpu';
import { createForwardingLeaf, type ForwardingLeaf } from './forwarding-leaf.js';
import type { LeafRecord } from './leaf.js';

/** The lists of nodes that three updates around each draw. Its declarations leave them out. */
interface UpdateLists {
  updateNodes: Node[];
  updateAfterNodes: Node[];
}

/** Shadow passes and `scene.overrideMaterial` draw with another material, which borrows the object's nodes. */
function lendingMaterial({ object, renderer }: NodeFrame): Material | undefined {
  const material = (object as { material?: Material | Material[] } | null)?.material;
  if (!Array.isArray(material)) return material;
  return (renderer as { _currentSourceMaterial?: Material | null } | null)?._currentSourceMaterial ?? undefined;
}

/** The leaves of one graph. Before each draw they take the drawn material's values, and after it they let go. */
export class Forwarder {
  readonly leaves = new Map<string, ForwardingLeaf>();
  /** The materials that are on this graph, with their values. */
  readonly materials = new WeakMap<Material, LeafRecord>();
  readonly #builds = new WeakSet<NodeBuilder>();

  constructor(examples: LeafRecord) {
    const onBuild = this.#join.bind(this);
    for (const [name, example] of Object.entries(examples)) {
      if (example !== undefined) this.leaves.set(name, createForwardingLeaf(name, example, onBuild));
    }
  }

  release(): void {
    for (const { input, standIn } of this.leaves.values()) {
      if (standIn) input.value = standIn;
    }
  }

  #forward(frame: NodeFrame): void {
    const values = this.#valuesOf(frame.material) ?? this.#valuesOf(lendingMaterial(frame));
    if (!values) {
      throw new Error(
        `Material "${frame.material?.name || frame.material?.type}" was drawn with the nodes of a shared graph ` +
          'that it is not on. Clone a shared material instead of copying its nodes, and set needsUpdate on a ' +
          'BundleGroup after changing the configuration of a material in it.',
      );
    }
    for (const { name, input } of this.leaves.values()) input.value = values[name];
  }

  #valuesOf(material: Material | null | undefined): LeafRecord | undefined {
    return material ? this.materials.get(material) : undefined;
  }

  /**
   * three fills its update lists when a build ends, so a node added now comes first. That matters: it updates a
   * texture's UV matrix, flip and mip count from whatever the leaf holds at that moment.
   */
  #join(builder: NodeBuilder): void {
    if (this.#builds.has(builder)) return;
    this.#builds.add(builder);
    // three skips the update after a draw whose pipeline is still compiling.
    this.release();

    const { updateNodes, updateAfterNodes } = builder as NodeBuilder & UpdateLists;
    const hook = new ForwardingHook(updateNodes, this.#forward.bind(this), this.release.bind(this));
    updateNodes.push(hook);
    updateAfterNodes.push(hook);
  }
}

class ForwardingHook extends Node {
  #unchecked: Node[] | undefined;
  readonly #forward: (frame: NodeFrame) => void;
  readonly #release: () => void;

  constructor(updateNodes: Node[], forward: (frame: NodeFrame) => void, release: () => void) {
    super();
    this.updateType = NodeUpdateType.OBJECT;
    this.updateAfterType = NodeUpdateType.OBJECT;
    this.#unchecked = updateNodes;
    this.#forward = forward;
    this.#release = release;
  }

  override update(frame: NodeFrame): undefined {
    if (this.#unchecked) {
      // `.blur()` and bicubic filters read the mip count once a frame, but it differs from material to material.
      for (const node of this.#unchecked) {
        if (node instanceof MaxMipLevelNode) node.updateType = NodeUpdateType.OBJECT;
      }
      this.#unchecked = undefined;
    }
    this.#forward(frame);
  }

  override updateAfter(): undefined {
    this.#release();
  }
}
