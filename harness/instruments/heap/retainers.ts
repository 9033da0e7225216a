import { greatest, group, sum } from 'd3-array';
import type { Position } from '../../model/position.js';
import type { PageObjects } from './page-objects.js';
import { isListenerPart, RetainerPaths } from './retainer-paths.js';
import type { StackFunction } from './snapshot.js';

/** Objects of one class that one holder keeps more and more of, with all that hangs from them. */
export interface Kept {
  className: string;
  /** Such as `Game.history[]`. Empty where the holder is not known. */
  path: string;
  /** In a frame, or a set-up. */
  bytes: number;
  /** The functions that made most of them, where that was seen. */
  stack?: StackFunction[];
  /** The same, where the very lines were seen. */
  positions?: Position[];
}

/** One heap's snapshot. The ids after `firstId` and up to `lastId` were given in the stretch in which a leak was made. */
export interface HeapState {
  objects: PageObjects;
  firstId: number;
  lastId: number;
}

/** The steps of that stretch, those since it, and all that the page has run. */
type Steps = Record<'made' | 'since' | 'all', number>;

/** Enough objects to share the growth among their holders. */
const MOST_SAMPLED = 5000;

/** Names what holds the new objects of one heap. */
class Holders {
  readonly #objects: PageObjects;
  readonly #isNew: (node: number) => boolean;
  readonly #heads = new Map<number, number>();
  readonly #names = new Map<number, Pick<Kept, 'className' | 'path'>>();
  readonly #paths: RetainerPaths;

  constructor(objects: PageObjects, isNew: (node: number) => boolean) {
    this.#objects = objects;
    this.#isNew = isNew;
    this.#paths = new RetainerPaths(objects);
  }

  /** The new object from which a node hangs, and which an old one holds. Grown storage is its own head. */
  headOf(node: number): number {
    const objects = this.#objects;
    const chain: number[] = [];
    let link = node;
    for (; link !== 0 && !this.#heads.has(link) && this.#isNew(link); link = objects.holderOf(link)) chain.push(link);
    let head = this.#heads.get(link);
    for (const each of chain.reverse()) {
      const isObject = !objects.isStorage(each) && !isListenerPart(objects, each) && !objects.isInternal(each);
      head ??= isObject ? each : undefined;
      if (head !== undefined) this.#heads.set(each, head);
    }
    return head ?? node;
  }

  nameOf(node: number): Pick<Kept, 'className' | 'path'> {
    const objects = this.#objects;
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

/** Each large item, and small ones at even steps of their bytes, which stand for those between them. */
function sampleOf<Item extends { bytes: number }>(items: Item[]): Item[] {
  const stride = items.length > MOST_SAMPLED ? sum(items, ({ bytes }) => bytes) / MOST_SAMPLED : 0;
  let owed = 0;
  return items.flatMap((item) => {
    if (item.bytes >= stride) return item;
    owed += item.bytes;
    if (owed < stride) return [];
    owed -= stride;
    return { ...item, bytes: stride };
  });
}

/** What one heap keeps a step, by the objects that have outlived their stretch and by those that are younger. */
function keptIn({ objects, firstId, lastId }: HeapState, steps: Steps): Record<'lasting' | 'young', Kept[]> {
  const { snapshot } = objects;
  // The contents of a buffer get their id only from the snapshot, and are as old as the buffer.
  const idOf = (node: number) => snapshot.id(snapshot.type(node) === 'native' ? objects.ownerOf(node) : node);
  const isNew = (node: number) => idOf(node) > firstId;
  const holders = new Holders(objects, isNew);
  // Blink's objects get their ids from the snapshot, so one that script has never seen has no age.
  const made = objects.nodes.filter((node) => isNew(node) && objects.bytesOf(node) > 0);
  const isLasting = (node: number) => idOf(node) <= lastId || !isNew(objects.ownerOf(node));
  const shares = (nodes: number[], over: number) => {
    // The storage of an old object has grown by being replaced, over the whole life of the page.
    const rateOf = (node: number) => objects.bytesOf(node) / (isNew(objects.ownerOf(node)) ? over : steps.all);
    const sample = sampleOf(nodes.map((node) => ({ node, bytes: rateOf(node) })));
    return sample.map(({ node, bytes }) => ({ ...holders.nameOf(node), bytes }));
  };
  const traced = made.filter((node) => snapshot.trace(node) > 0 && holders.headOf(node) === node);
  const traces = group(
    sampleOf(traced.map((node) => ({ node, bytes: 1 }))),
    ({ node }) => keyOf(holders.nameOf(node)),
    ({ node }) => snapshot.trace(node),
  );
  const stacks = snapshot.stacks();
  const merged = (all: Kept[]) =>
    [...group(all, keyOf)].map(([key, same]) => {
      const [trace = 0] = greatest(traces.get(key) ?? [], ([, nodes]) => nodes.length) ?? [];
      return { ...(same[0] as Kept), bytes: sum(same, ({ bytes }) => bytes), stack: stacks.get(trace) };
    });
  const young = made.filter((node) => !isLasting(node) && snapshot.trace(node) > 0);
  return { lasting: merged(shares(made.filter(isLasting), steps.made)), young: merged(shares(young, steps.since)) };
}

/** Shares a growth of `rate` bytes a step among the classes and holders of what was made and is still alive. */
export function findKept(states: HeapState[], steps: Steps, rate: number): Kept[] {
  const found = states.map((state) => keptIn(state, steps));
  const total = (kept: Kept[]) => sum(kept, ({ bytes }) => bytes);
  const lasting = found.flatMap((each) => each.lasting);
  // The youngest may be about to die, so they speak only for what grows by being replaced, as a copied array does.
  const young = total(lasting) < rate / 4 ? found.flatMap((each) => each.young) : [];
  const scale = Math.min(1, (1.25 * rate) / total([...lasting, ...young]));
  return [...lasting, ...young].map((each) => ({ ...each, bytes: each.bytes * scale }));
}
