import {
  type CubeTexture,
  CubeTextureNode,
  Node,
  type NodeBuilder,
  type Texture,
  Texture3DNode,
  TextureNode,
  UniformNode,
} from 'three/webgpu';
import { bakedValueError, isTexture, type LeafValue, ownValue, uniformTypeOf } from './leaf.js';
import { createStandIn, hasTraits, traitsOf } from './texture-traits.js';

type OnBuild = (builder: NodeBuilder) => void;

/** A graph's end of one leaf. */
export interface ForwardingLeaf {
  name: string;
  /** What the factory builds on. */
  node: Node;
  /** What three reads before a draw. */
  input: { value: unknown };
  /** What `input` holds between draws, if it must not keep a material's value. */
  standIn?: Texture;
  /** Whether the graph's code serves this value too. */
  accepts(value: LeafValue | undefined): boolean;
}

/** Hides the uniform, so that `.value` throws even inside an `Fn`, whose body runs long after the factory. */
class UniformLeafNode extends Node {
  readonly #input: Node;
  readonly #onBuild: OnBuild;

  constructor(name: string, input: Node, onBuild: OnBuild) {
    super(input.nodeType);
    this.name = name;
    this.#input = input;
    this.#onBuild = onBuild;
  }

  get value(): never {
    throw bakedValueError(this.name ?? '');
  }

  set value(_: unknown) {
    throw bakedValueError(this.name ?? '');
  }

  override setup(builder: NodeBuilder): Node {
    this.#onBuild(builder);
    return this.#input;
  }
}

function uniformLeaf(name: string, example: LeafValue, onBuild: OnBuild): ForwardingLeaf {
  const type = uniformTypeOf(example);
  const input = new UniformNode(ownValue(name, example), type);
  const node = new UniformLeafNode(name, input, onBuild);
  return { name, node, input, accepts: (value) => uniformTypeOf(value) === type };
}

function textureLeaf(name: string, example: Texture, onBuild: OnBuild): ForwardingLeaf {
  const traits = traitsOf(example);
  const standIn = createStandIn(name, traits);
  let node: TextureNode;
  if (traits.isCubeTexture) node = new CubeTextureNode(standIn as CubeTexture);
  else if (traits.isData3DTexture || traits.is3DTexture) node = new Texture3DNode(standIn);
  else node = new TextureNode(standIn);
  // Each leaf needs its own binding, even where one material puts one texture in two leaves.
  node.mergeable = false;
  // `.sample()`, `.load()` and the rest return clones that build this node and read their texture from it.
  const setup = node.setup.bind(node);
  node.setup = (builder) => {
    onBuild(builder);
    return setup(builder);
  };
  return { name, node, input: node, standIn, accepts: (value) => isTexture(value) && hasTraits(value, traits) };
}

/** Takes only the type of `example`. `onBuild` hears of each node build that uses the leaf. */
export function createForwardingLeaf(name: string, example: LeafValue, onBuild: OnBuild): ForwardingLeaf {
  return isTexture(example) ? textureLeaf(name, example, onBuild) : uniformLeaf(name, example, onBuild);
}
