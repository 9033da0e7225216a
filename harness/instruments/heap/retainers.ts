import { group, sum } from 'd3-array';
import { type HeapState, kindOf } from './census.js';
import type { Rates } from './lasting-growth.js';
import { isListenerPart, RetainerPaths } from './retainer-paths.js';
import type { StackFunction } from './snapshot.js';

/** Objects of one class that one holder keeps more and more of, with all that hangs from them. */
export interface Kept {
  className: string;
  /** Such as `Game.history[]`. */
  path: string;
  /** In a frame, or a set-up. */
  bytes: number;
  /** The stack that made most of them, where that was seen. */
  stack?: StackFunction[];
}

/** Enough of a kind's objects to share its growth among their holders. */
const MOST_SAMPLED = 2000;
const MOST_KEPT = 20;

/** Names what holds the objects of one heap that were made since some census. */
class Holders {
  readonly #state: HeapState;
  readonly #newerThan: number;
  readonly #heads = new Map<number, number>();
  readonly #names = new Map<number, Pick<Kept, 'className' | 'path'>>();
  readonly #paths: RetainerPaths;

  constructor(state: HeapState, newerThan: number) {
    this.#state = state;
    this.#paths = new RetainerPaths(state.objects);
    this.#newerThan = newerThan;
  }

  /** The new object from which a node hangs, and which an old one holds. Grown storage is its own head. */
  headOf(node: number): number {
    const { objects, ageOf } = this.#state;
    const chain: number[] = [];
    let link = node;
    for (; link !== 0 && !this.#heads.has(link) && ageOf(link) < this.#newerThan; link = objects.holderOf(link))
      chain.push(link);
    let head = this.#heads.get(link);
    for (const each of chain.reverse()) {
      const isObject = !objects.isStorage(each) && !isListenerPart(objects, each) && !objects.isInternal(each);
      head ??= isObject ? each : undefined;
      if (head !== undefined) this.#heads.set(each, head);
    }
    return head ?? node;
  }

  nameOf(node: number): Pick<Kept, 'className' | 'path'> {
    const { objects } = this.#state;
    const head = objects.ownerOf(this.headOf(node));
    const name = this.#names.get(head) ?? {
      className: objects.classOf(head),
      path: this.#paths.to(head),
    };
    this.#names.set(head, name);
    return name;
  }
}

const keyOf = ({ className, path }: Pick<Kept, 'className' | 'path'>) => `${className} ${path}`;

function sampleOf<Item>(items: Item[]): Item[] {
  const stride = Math.ceil(items.length / MOST_SAMPLED);
  return items.filter((_, index) => index % stride === 0);
}

/** Shares the growth of each kind among the holders of its objects that the last two stretches made. */
export function findKept(states: HeapState[], rates: Rates): Kept[] {
  const recent = states.flatMap((state) => {
    const { objects, ageOf } = state;
    const holders = new Holders(state, 2);
    return objects.nodes
      .filter((node) => ageOf(node) < 2 && objects.bytesOf(node) > 0)
      .map((node) => ({ node, holders, age: ageOf(node), kind: kindOf(objects, node), bytes: objects.bytesOf(node) }));
  });
  const kept = new Map<string, Kept>();
  for (const [kind, all] of group(recent, (each) => each.kind)) {
    const rate = rates.get(kind) ?? 0;
    if (rate <= 0) continue;
    // The youngest may be about to die, so they speak only where nothing has lasted.
    const survivors = all.filter(({ age }) => age === 1);
    const sample = sampleOf(survivors.length > 0 ? survivors : all);
    const total = sum(sample, ({ bytes }) => bytes);
    for (const { node, holders, bytes } of sample) {
      const name = holders.nameOf(node);
      const entry = kept.get(keyOf(name)) ?? { ...name, bytes: 0 };
      entry.bytes += (rate * bytes) / total;
      kept.set(keyOf(name), entry);
    }
  }
  return [...kept.values()].sort((a, b) => b.bytes - a.bytes).slice(0, MOST_KEPT);
}

/** Adds the stacks, from a census of heaps whose allocations were tracked since the one before. */
export function withStacks(kept: Kept[], states: HeapState[]): Kept[] {
  const made = states.flatMap((state) => {
    const { snapshot, nodes } = state.objects;
    const holders = new Holders(state, 1);
    const stacks = snapshot.stacks();
    const heads = nodes.filter((node) => snapshot.trace(node) > 0 && holders.headOf(node) === node);
    return sampleOf(heads).map((node) => ({
      key: keyOf(holders.nameOf(node)),
      stack: stacks.get(snapshot.trace(node)),
    }));
  });
  const stacksByKey = group(
    made,
    ({ key }) => key,
    ({ stack }) => stack,
  );
  return kept.map((each) => {
    const [commonest] = [...(stacksByKey.get(keyOf(each)) ?? [])].sort(([, a], [, b]) => b.length - a.length);
    return { ...each, stack: commonest?.[0] };
  });
}
