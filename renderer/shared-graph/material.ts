import { NodeMaterial } from 'three/webgpu';
import { Graph, type GraphFactory } from './graph.js';
import { configurationOf, type GraphKey, ownKey } from './graph-key.js';
import { type LeafNodes, type LeafRecord, type LeafValues, ownValue, ownValues } from './leaf.js';
import { LeafView } from './leaf-view.js';

type NoKey = Record<never, never>;

/** What a shared material has beyond its base class. */
export interface SharedMaterial<Leaves, Key = NoKey> {
  /** This material's own values. Assign to them, or change them in place. */
  readonly leaves: Leaves;
  readonly key: Readonly<Key>;
  /** Replaces the key, and in the same step any leaves given. */
  configure(key: Key, leaves?: Partial<Leaves>): this;
}

/** The base class's own parameters, and the key; that can be left out when it has no required field. */
type Settings<Parameters, Key> = NoKey extends Key
  ? [settings?: Parameters & { key?: Key }]
  : [settings: Parameters & { key: Key }];

export type SharedMaterialClass<Base, Parameters, Leaves, Key = NoKey> = new (
  leaves: Leaves,
  ...settings: Settings<Parameters, Key>
) => Base & SharedMaterial<Leaves, Key>;

const absent = (names: string[]): LeafRecord => Object.fromEntries(names.map((name) => [name, undefined]));

/**
 * Makes a subclass of a node material whose instances share one graph, and so one node build, per configuration:
 * the caller's key, which leaves are present, and their types.
 */
export function defineSharedMaterial<
  Base extends NodeMaterial,
  Parameters extends object,
  Leaves extends LeafValues<Leaves>,
  Key extends GraphKey<Key> = NoKey,
>(
  base: new (parameters?: Parameters) => Base,
  factory: GraphFactory<Base, Leaves, Key>,
): SharedMaterialClass<Base, Parameters, Leaves, Key> {
  if (base?.prototype?.setupVertex === undefined) {
    throw new TypeError('The base must be a node material class from three/webgpu, such as MeshBasicNodeMaterial.');
  }
  const graphs = new Map<string, Graph>();

  function graphFor(key: Key, values: LeafRecord): Graph {
    const configuration = configurationOf(key, values);
    let graph = graphs.get(configuration);
    if (!graph) {
      const scratch = new base();
      graph = new Graph(values, scratch, (leaves) => factory(scratch, leaves as LeafNodes<Leaves>, key));
      graphs.set(configuration, graph);
    }
    return graph;
  }

  const Superclass: new (parameters?: Parameters) => NodeMaterial = base;

  class Shared extends Superclass {
    readonly #values: LeafRecord;
    readonly #leaves: LeafView;
    #key: Key;
    #graph: Graph;
    /** Not private, because the base constructor sets it before private fields exist. */
    declare _visible: boolean;

    constructor(leaves: object = {}, { key = {} as Key, ...parameters }: { key?: Key } = {}) {
      super(parameters as Parameters);
      this.#key = ownKey(key);
      this.#values = ownValues(leaves);
      this.#graph = graphFor(this.#key, this.#values);
      this.#graph.add(this, this.#values);
      this.#leaves = new LeafView(this.#values, (name, given) => this.#setLeaf(name, given));
    }

    get leaves(): LeafView {
      return this.#leaves;
    }

    get key(): Key {
      return this.#key;
    }

    configure(key: Key, leaves: object = {}): this {
      const nextKey = ownKey(key);
      const deleted = Object.keys(this.#values).filter((name) => !Object.hasOwn(this.#leaves, name));
      const changes = { ...absent(deleted), ...ownValues(leaves) };
      // The factory may throw, so nothing changes until it has run.
      const graph = graphFor(nextKey, { ...this.#values, ...changes });
      this.#key = nextKey;
      Object.assign(this.#values, changes);
      LeafView.expose(this.#leaves, Object.keys(leaves));
      if (graph !== this.#graph) {
        this.#graph.remove(this);
        this.#graph = graph;
        graph.add(this, this.#values);
        this.needsUpdate = true;
      }
      return this;
    }

    override customProgramCacheKey(): string {
      // A base class with a key of its own knows of more that selects code.
      const isPlain = super.customProgramCacheKey === NodeMaterial.prototype.customProgramCacheKey;
      return isPlain ? this.#graph.cacheKeyOf(this) : super.customProgramCacheKey();
    }

    override clone(): this {
      const Class = this.constructor as new (leaves: object, settings: { key: Key }) => this;
      return new Class(this.#leaves, { key: this.#key }).copy(this);
    }

    override copy(source: NodeMaterial): this {
      if (#values in source) {
        this.configure(source.#key, { ...absent(Object.keys(this.#leaves)), ...source.#leaves });
      }
      super.copy(source);
      // A source of another class has just overwritten the shared nodes.
      this.#graph.add(this, this.#values);
      return this;
    }

    override dispose(): void {
      this.#graph.release();
      super.dispose();
    }

    #setLeaf(name: string, given: unknown): void {
      const value = ownValue(name, given);
      if (this.#graph.accepts(name, value)) this.#values[name] = value;
      else this.configure(this.#key, { [name]: value });
    }

    /**
     * Loaders and callers change a texture's type or filters after assigning it, or delete a leaf, and no one is told.
     * `visible` is what three reads from a material first in every pass, so that is the last moment to change graphs.
     */
    #followLeaves(): void {
      if (LeafView.hasDeleted(this.#leaves) || !this.#graph.acceptsTextures(this.#values)) this.configure(this.#key);
    }

    static {
      // On the prototype: redefining a material's own property makes V8 keep all of its properties in a hash table.
      Object.defineProperty(Shared.prototype, 'visible', {
        get(this: Shared) {
          if (this._visible && #leaves in this) this.#followLeaves();
          return this._visible;
        },
        set(this: Shared, visible: boolean) {
          this._visible = visible;
        },
      });
    }
  }

  return Shared as unknown as SharedMaterialClass<Base, Parameters, Leaves, Key>;
}
