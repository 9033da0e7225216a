import { beforeSet, interceptClass } from './class-hooks.js';
import { nameIn, SceneGraph } from './scene-graph.js';
import type { SceneObject, SceneObjects } from './scene-objects.js';

export interface Container {
  parent?: Container | null;
  renderPipeId?: string;
  _texture?: { _source?: object } | null;
  _filterEffect?: object | null;
  /** These three tell the types of version 7 apart. */
  isSprite?: boolean;
  _text?: unknown;
  batches?: unknown;
}
export interface BatchPart {
  container: Container;
  indices: number;
}
type Effect = 'filters' | 'mask' | 'blendMode';

/** Other types are their pipe's id with a capital. */
const TYPES: Record<string, string> = {
  particle: 'ParticleContainer',
  customRender: 'RenderContainer',
  htmlText: 'HTMLText',
};

function typeOf({ renderPipeId: id, isSprite, _text, batches }: Container): string {
  if (!id) return _text !== undefined ? 'Text' : isSprite ? 'Sprite' : batches ? 'Graphics' : 'Container';
  return TYPES[id] ?? id.charAt(0).toUpperCase() + id.slice(1);
}

/** PixiJS labels a container with its type by default. */
function nameOf(container: Container): string {
  const label = nameIn(container, 'label') || nameIn(container);
  return label === typeOf(container) ? '' : label;
}

/** Knows the lines that added each container and that set its effects. */
export class PixiContainers {
  readonly #graph: SceneGraph<Container>;
  readonly #setBy = new WeakMap<Container, Partial<Record<Effect, number>>>();
  readonly #classes = new WeakSet<object>();

  constructor(private readonly objects: SceneObjects) {
    this.#graph = new SceneGraph(objects, { parentOf: ({ parent }) => parent, nameOf, typeOf });
  }

  hookClassOf(container: Container): void {
    if (this.#classes.has(Object.getPrototypeOf(container))) return;
    this.#classes.add(Object.getPrototypeOf(container));
    for (const method of ['addChild', 'addChildAt']) {
      interceptClass(container, method, (proceed, [child]) => {
        this.#graph.added(child);
        return proceed();
      });
    }
    for (const effect of ['filters', 'mask', 'blendMode'] as const) {
      beforeSet(container, effect, (self) => {
        this.#setBy.set(self, { ...this.#setBy.get(self), [effect]: this.objects.stacks.capture() });
      });
    }
  }

  describe(container: Container): SceneObject {
    return this.#graph.describe(container, nameIn(container._texture?._source, 'label'));
  }

  /** An effect is an object of its own, added by the line that set it. */
  describeEffect(container: Container, effect: Effect): SceneObject {
    const object = this.describe(container);
    const setBy = this.#setBy.get(container)?.[effect];
    const addedBy = setBy === undefined ? object.addedBy : [setBy, ...object.addedBy];
    return { ...object, name: `${effect} of ${object.name}`, addedBy };
  }

  /** A batch goes to the first container from whichever line added the most of its indices. */
  describeBatch(parts: BatchPart[]): SceneObject | undefined {
    const lines = new Map<number | undefined, BatchPart>();
    for (const { container, indices } of parts) {
      const stack = this.#graph.stackOf(container);
      const line = lines.get(stack) ?? { container, indices: 0 };
      line.indices += indices;
      lines.set(stack, line);
    }
    const [largest] = [...lines.values()].sort((a, b) => b.indices - a.indices);
    return largest && this.describe(largest.container);
  }
}
