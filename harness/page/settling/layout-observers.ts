// The browser calls its observers of layout in real frames, and one of those may fall between any two tasks.
import { runInOneTask } from '../hooks/browser-tasks.js';
import { after, patchConstructor } from '../hooks/patch.js';

type Entry = ResizeObserverEntry | IntersectionObserverEntry;
type Observer = ResizeObserver | IntersectionObserver;
type Callback = (this: Observer, entries: Entry[], observer: Observer) => void;

interface Watch {
  place: number;
  callback: Callback;
  /** Weak, as the browser's is. `told` is the state that the page last heard of. */
  targets: WeakMap<Element, { place: number; told?: string }>;
}

/** What must differ for the browser to call an observer. */
function stateOf(entry: Entry, observer: Observer): string {
  if ('borderBoxSize' in entry) {
    const sizes = [...entry.contentBoxSize, ...entry.borderBoxSize, ...entry.devicePixelContentBoxSize];
    return sizes.flatMap(({ inlineSize, blockSize }) => [inlineSize, blockSize]).join();
  }
  const passed = (observer as IntersectionObserver).thresholds.filter((ratio) => ratio <= entry.intersectionRatio);
  return [entry.isIntersecting, passed.length, Reflect.get(entry, 'isVisible')].join();
}

/** Keeps back what observers have to say, so that the page hears only how things stand when the harness has painted. */
export class LayoutObservers {
  readonly #watches = new WeakMap<Observer, Watch>();
  readonly #held = new Map<Observer, Map<Element, Entry>>();
  #places = 0;

  constructor() {
    for (const name of ['ResizeObserver', 'IntersectionObserver']) this.#install(name);
  }

  get isUsed(): boolean {
    return this.#places > 0;
  }

  get hasNews(): boolean {
    return this.#held.size > 0;
  }

  /** Observers are called in the order in which they were made, and list their targets in the order observed. */
  async tell(): Promise<void> {
    const placeOf = (observer: Observer) => this.#watches.get(observer)?.place ?? 0;
    const due = [...this.#held.keys()].sort((one, other) => placeOf(one) - placeOf(other));
    if (due.length > 0) await runInOneTask(due.map((observer) => () => this.#call(observer)));
  }

  #call(observer: Observer): void {
    const { callback, targets } = this.#watches.get(observer) as Watch;
    const news: [place: number, entry: Entry][] = [];
    for (const entry of this.#held.get(observer)?.values() ?? []) {
      const [target, state] = [targets.get(entry.target), stateOf(entry, observer)];
      if (!target || target.told === state) continue;
      target.told = state;
      news.push([target.place, entry]);
    }
    this.#held.delete(observer);
    const entries = news.sort(([one], [other]) => one - other).map(([, entry]) => entry);
    if (entries.length > 0) callback.call(observer, entries, observer);
  }

  #install(name: string): void {
    const hold: Callback = (entries, observer) => {
      const held = this.#held.get(observer) ?? new Map<Element, Entry>();
      for (const entry of entries) held.set(entry.target, entry);
      this.#held.set(observer, held);
    };
    patchConstructor<Observer>(name, (make, [callback, ...rest]) => {
      const observer = make([typeof callback === 'function' ? hold : callback, ...rest]);
      this.#watches.set(observer, { place: ++this.#places, callback: callback as Callback, targets: new WeakMap() });
      return observer;
    });
    after<Observer>(`${name}.prototype`, 'observe', (observer, _, target) => {
      const targets = this.#watches.get(observer)?.targets;
      targets?.set(target as Element, { place: targets.get(target as Element)?.place ?? ++this.#places });
    });
    after<Observer>(`${name}.prototype`, 'unobserve', (observer, _, target) => {
      this.#watches.get(observer)?.targets.delete(target as Element);
    });
    after<Observer>(`${name}.prototype`, 'disconnect', (observer) => {
      const watch = this.#watches.get(observer);
      if (watch) watch.targets = new WeakMap();
    });
  }
}
