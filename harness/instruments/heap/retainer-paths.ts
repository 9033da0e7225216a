import type { PageObjects } from './page-objects.js';
import type { Edge } from './snapshot.js';

const LONGEST_PATH = 4;
const LONGEST_STEP = 40;
/** Such a holder says nothing by itself, so the path goes on to what holds it. */
const PLAIN_CLASS = /^(Object|Array|function)$/;

/** What Blink puts between an event target and a listener's function. */
export const isListenerPart = ({ snapshot }: PageObjects, node: number) =>
  snapshot.type(node) === 'native' && /EventListener$/.test(snapshot.name(node));

/** Writes how objects of one heap are held, as in `world.puffs[]`. */
export class RetainerPaths {
  readonly #objects: PageObjects;
  /** By holder and target, since a holder may have a million edges. */
  readonly #edges = new Map<number, Map<number, Edge>>();

  constructor(objects: PageObjects) {
    this.#objects = objects;
  }

  /** The last steps of the shortest path to a node, from the variable or the class at which they begin. */
  to(node: number): string {
    const objects = this.#objects;
    let path = '';
    let named = 0;
    let held = node;
    for (let holder = objects.holderOf(held); holder !== 0; held = holder, holder = objects.holderOf(held)) {
      if (isListenerPart(objects, holder)) path = ' listeners';
      if (isListenerPart(objects, holder) || (objects.isInternal(holder) && !objects.isStorage(holder))) continue;
      const step = this.#step(holder, held);
      if (step !== '[]' || !path.startsWith('[]')) path = step + path;
      if (objects.isStorage(holder)) continue;
      const className = objects.classOf(holder);
      if (className === 'closure' && step.startsWith('.')) return path.slice(1);
      if (objects.snapshot.type(holder) === 'native') return path === '' ? 'the DOM' : className + path;
      const isEnough = step.startsWith('.') && (++named >= LONGEST_PATH || !PLAIN_CLASS.test(className));
      if (isEnough || className === 'Window') return className + path;
    }
    if (objects.isInternal(held)) return `the browser${path && `, in ${path}`}`;
    return objects.classOf(held) === 'Map' ? 'a timer or an animation callback' : `scene${path}`;
  }

  /** How `holder` holds `node`, as script would write it. Empty for a step within one object. */
  #step(holder: number, node: number): string {
    const objects = this.#objects;
    if (objects.isStorage(node)) return '';
    if (objects.isStorage(holder)) return '[]';
    const { type, name = '' } = this.#edgesOf(holder).get(node) ?? {};
    if (type === 'internal' && name.includes('WeakMap')) return '[WeakMap]';
    if (type === 'element') return objects.snapshot.type(holder) === 'native' ? '' : '[]';
    if ((type !== 'property' && type !== 'context') || name.startsWith('<symbol Window#')) return '';
    // The keys of an object that serves as a table differ from entry to entry.
    return /^[#\w$]+$/.test(name) && !/\d\d|^\d/.test(name) ? `.${name.slice(0, LONGEST_STEP)}` : '[]';
  }

  #edgesOf(holder: number): Map<number, Edge> {
    const edges =
      this.#edges.get(holder) ??
      new Map(
        this.#objects.snapshot
          .edges(holder)
          .reverse()
          .map((edge) => [edge.to, edge]),
      );
    this.#edges.set(holder, edges);
    return edges;
  }
}
