import type { Heaps } from './heaps.js';
import type { Census } from './lasting-growth.js';
import { PageObjects } from './page-objects.js';
import type { Snapshot } from './snapshot.js';

/** The highest even and odd id in a snapshot. V8 numbers its own objects and Blink's apart, each in order. */
type LastIds = [number, number];

/** One heap at a census. */
export interface HeapState {
  objects: PageObjects;
  /** How many earlier censuses found the node. */
  ageOf(node: number): number;
}

function lastIdsOf(snapshot: Snapshot): LastIds {
  const last: LastIds = [0, 0];
  for (let node = 0; node < snapshot.length; node++) {
    const id = snapshot.id(node);
    last[id % 2] = Math.max(last[id % 2] ?? 0, id);
  }
  return last;
}

/** Storage and strings grow by being replaced with longer ones. */
const isReplaced = (objects: PageObjects, node: number) =>
  objects.isStorage(node) || objects.snapshot.type(node).endsWith('string');

/** A class, or its storage. */
export function kindOf(objects: PageObjects, node: number): string {
  return `${objects.classOf(node)}${objects.isStorage(node) ? ' storage' : ''}`;
}

/** Counts a page's objects time after time, and so knows their ages. */
export class CensusTaker {
  /** As of the last census. */
  states: HeapState[] = [];
  readonly #heaps: Heaps;
  readonly #history: Map<object, LastIds>[] = [];

  constructor(heaps: Heaps) {
    this.#heaps = heaps;
  }

  async take(steps: number): Promise<Census> {
    const lastIds = new Map<object, LastIds>();
    this.states = [];
    this.states = await this.#heaps.snapshots((snapshot, heap) => {
      lastIds.set(heap, lastIdsOf(snapshot));
      const earlier = this.#history.map((census) => census.get(heap) ?? [0, 0]);
      const ageOf = (node: number) => {
        const id = snapshot.id(node);
        return earlier.reduce((age, last) => age + Number(id <= (last[id % 2] ?? 0)), 0);
      };
      return { objects: new PageObjects(snapshot), ageOf };
    });
    this.#history.push(lastIds);

    const census: Census = { steps, bytes: new Map(), survivors: new Map() };
    const add = (totals: Map<string, number>, kind: string, bytes: number) =>
      totals.set(kind, (totals.get(kind) ?? 0) + bytes);
    for (const { objects, ageOf } of this.states) {
      for (const node of objects.nodes) {
        const bytes = objects.bytesOf(node);
        if (bytes === 0) continue;
        const kind = kindOf(objects, node);
        add(census.bytes, kind, bytes);
        if (!isReplaced(objects, node)) add(census.survivors, kind, ageOf(node) === 1 ? bytes : 0);
      }
    }
    return census;
  }
}
