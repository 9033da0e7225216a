import { type EngineName, isTellingName } from '../../model/object-names.js';
import type { Engine, EngineAdapter, EngineHost } from './adapter.js';
import type { SceneObject, SceneObjects } from './scene-objects.js';

const LONGEST_NAME = 120;

/** A name, without running a getter. A URL gives its file's name, since its port changes from run to run. */
export function nameIn(holder: unknown, key = 'name'): string {
  const value: unknown = Object.getOwnPropertyDescriptor(Object(holder), key)?.value;
  if (typeof value !== 'string' || /^(data|blob):/.test(value)) return '';
  return value.replace(/^\w+:\/\/[^?#]*\/([^/?#]*).*/, '$1').slice(0, LONGEST_NAME);
}

/** How to read one engine's nodes. */
export interface NodeReader<Node> {
  parentOf(node: Node): Node | null | undefined;
  /** Empty for a name that the engine gave by default. */
  nameOf(node: Node): string;
  typeOf(node: Node): string;
}

/** Remembers the line that added each node, and describes nodes. */
export class SceneGraph<Node extends object> {
  readonly #addedBy = new WeakMap<object, number>();

  constructor(
    private readonly objects: SceneObjects,
    private readonly reader: NodeReader<Node>,
  ) {}

  added(node: unknown): void {
    if (typeof node === 'object' && node !== null) this.#addedBy.set(node, this.objects.stacks.capture());
  }

  stackOf(node: Node): number | undefined {
    return this.#addedBy.get(node);
  }

  /** `look` is the name of its material or texture, which tells unnamed nodes apart. */
  describe(node: Node, look = ''): SceneObject {
    const { parentOf, nameOf, typeOf } = this.reader;
    const line: Node[] = [];
    for (let link: Node | null | undefined = node; link; link = parentOf(link)) line.push(link);
    const name = nameOf(node);
    const named = isTellingName(name);
    return {
      name: named ? name : `${typeOf(node)}${look && ` (${look})`}`,
      named,
      path: line
        .slice(1)
        .map((ancestor) => nameOf(ancestor) || typeOf(ancestor))
        .reverse()
        .join('/'),
      addedBy: line.flatMap((link) => this.#addedBy.get(link) ?? []),
    };
  }
}

/** Whether a canvas in the document carries the `data-engine` attribute of this engine. */
export const hasCanvasOf = (engine: EngineName): boolean =>
  Boolean(globalThis.document?.querySelector(`canvas[data-engine^="${engine}"]`));

/**
 * An adapter that only names things, and so is idle unless the load looks for causes. `hook` returns a test of
 * whether the engine is in use but could not be hooked.
 */
export function namingAdapter(engine: EngineName, hook: (objects: SceneObjects) => () => boolean): EngineAdapter {
  return (host: EngineHost): Engine => {
    const isMissed = host.objects && hook(host.objects);
    const note = `framegate cannot fully hook this version of ${engine}: scene objects are not named. All counts are complete.`;
    return { countsNodeBuilds: () => false, notes: () => (host.hasDrawn && isMissed?.() ? [note] : []) };
  };
}
