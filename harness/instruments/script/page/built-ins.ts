// Puts the meter in front of the built-ins.
import { originalOf, originals } from '../../../page/hooks/originals.js';
import { disguise, lookUp, patchGetter, patchSetter } from '../../../page/hooks/patch.js';
import { TYPED_ARRAYS } from '../../../page/hooks/typed-arrays.js';
import { FREE_STEPS } from '../free-steps.js';
import { BROWSER_COSTS, CLASSES, FORMATTERS, READS, receiving, WRITES } from './browser-costs.js';
import { type Cost, type Costs, inner } from './cost.js';
import { COSTS, JOIN_NS, REGEXP_NS, SET_OR_MAP, TYPED_ARRAY } from './costs.js';
import { accountFor, type Meter, pageCaller } from './meter.js';
import { entriesIn, isAnchored, isObject, searchStart, sizeOf, watchProxies } from './sizes.js';

type Callable = (this: unknown, ...args: unknown[]) => unknown;
type Charger = (wrapper: object, self: unknown, args: unknown[], result: unknown) => void;

const TYPED = Object.getPrototypeOf(Int8Array);
const { apply, construct } = Reflect;

/** One function may go by several names, as `values` does. */
function replace(holder: object, key: PropertyKey, wrap: (original: Callable) => Callable): void {
  const original = Reflect.get(holder, key);
  if (typeof original !== 'function') return;
  const wrapper = disguise(wrap(original), original);
  originals.set(wrapper, original);
  const aliases = key === 'values' || key === 'entries' ? [Symbol.iterator, 'keys'] : [];
  for (const name of [key, ...aliases]) if (Reflect.get(holder, name) === original) Reflect.set(holder, name, wrapper);
}

/** Wrappers are methods within a class, so that they have no `prototype` and their `this` is never boxed. */
class BuiltIns {
  readonly #meter: Meter;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** What charges a call that has returned. */
  #charger({ on, isLater, ops, allocations, time }: Cost): Charger {
    const meter = this.#meter;
    const account = accountFor(on, isLater);
    return (wrapper, self, args, result) => {
      if (!meter.isOn) return;
      const size = ops(self, args, result);
      meter.charge(wrapper, account, size, allocations?.(self, args, result) ?? 0, time(size, self, args, result));
    };
  }

  #charging(original: Callable, charge: Charger): Callable {
    const { wrapper } = {
      wrapper(this: unknown, ...args: unknown[]): unknown {
        const result = apply(original, this, args);
        charge(wrapper, this, args, result);
        return result;
      },
    };
    return wrapper;
  }

  method(holder: object, name: string, cost: Cost): void {
    replace(holder, name, (original) => this.#charging(original, this.#charger(cost)));
  }

  /** For a getter that gives a function which is bound to its object. */
  boundMethod(path: string, name: string, cost: Cost): void {
    const charge = this.#charger(cost);
    const wrappers = new WeakMap<Callable, Callable>();
    patchGetter(path, name, (_, bound: Callable) => {
      if (!wrappers.has(bound)) wrappers.set(bound, disguise(this.#charging(bound, charge), bound));
      return wrappers.get(bound) as Callable;
    });
  }

  getter(path: string, name: string, cost: Cost): void {
    const charge = this.#charger(cost);
    const read = (self: unknown, value: unknown) => {
      charge(wrapper, self, [], value);
      return value;
    };
    const wrapper = patchGetter(path, name, read) as object;
  }

  setter(path: string, name: string, cost: Cost): void {
    const charge = this.#charger(cost);
    const write = (self: unknown, set: () => void, value: unknown) => {
      set();
      charge(wrapper, self, [value], undefined);
    };
    const wrapper = patchSetter(path, name, write) as object;
  }

  class(holder: object, name: string, cost: Cost): void {
    const charge = this.#charger(cost);
    const trap = (original: Callable, args: unknown[], newTarget: object) => {
      const made = construct(original, args, originalOf(newTarget as Callable));
      charge(trap, undefined, args, made);
      return made;
    };
    // `Intl`'s classes can be called without `new`.
    const call = (original: Callable, self: unknown, args: unknown[]) => {
      const made = apply(original, self, args);
      charge(call, undefined, args, made);
      return made;
    };
    replace(holder, name, (original) => new Proxy(original, { construct: trap, apply: call }));
    const wrapper = Reflect.get(holder, name);
    if (wrapper) Reflect.set(wrapper.prototype, 'constructor', wrapper);
  }

  typedArrays(): void {
    for (const name of TYPED_ARRAYS) this.class(globalThis, name, TYPED_ARRAY);
    // `slice` and its like are charged themselves, and make their results with this.
    patchGetter('Int8Array.__proto__', Symbol.species, (_, species: object) => originalOf(species));
  }

  /** A list that is nearly in order takes a tenth of the comparisons, so they are counted. */
  sorts(holder: object): void {
    const wrap = (original: Callable) =>
      ({
        sort(this: unknown, ...args: unknown[]) {
          const compare = args[0];
          let comparisons = 0;
          const counting = (a: unknown, b: unknown) => {
            comparisons++;
            return (compare as Callable)(a, b);
          };
          const sorted = apply(original, this, typeof compare === 'function' ? [counting] : args);
          inner.comparisons = comparisons;
          return sorted;
        },
      }).sort;
    for (const name of ['sort', 'toSorted']) replace(holder, name, wrap);
  }

  /** `test` and the string methods call `exec` themselves, for the harness too, and that must not be charged again. */
  regExps(): void {
    const meter = this.#meter;
    let isNested = false;
    const account = accountFor('strings');
    const timeOf = (characters: number) => REGEXP_NS.search + characters * REGEXP_NS.character;
    const nest = (original: Callable) =>
      ({
        nested(this: unknown, ...args: unknown[]) {
          const wasNested = isNested;
          if (!wasNested) inner.searches = inner.scanned = 0;
          isNested = true;
          try {
            return apply(original, this, args);
          } finally {
            isNested = wasNested;
          }
        },
      }).nested;
    for (const name of ['match', 'replace', 'replaceAll', 'search', 'split']) replace(String.prototype, name, nest);
    replace(RegExp.prototype, 'test', nest);
    this.method(RegExp.prototype, 'test', { on: 'strings', ops: () => inner.scanned, time: timeOf });

    replace(RegExp.prototype, 'exec', (original) => {
      const { exec } = {
        exec(this: unknown, ...args: unknown[]): unknown {
          const { from, isSticky } = searchStart(this);
          const match = apply(original, this, args) as RegExpExecArray | null;
          const end = match ? match.index + match[0].length : isSticky || isAnchored(this) ? 0 : sizeOf(args[0]);
          const scanned = Math.max(end - from, 0);
          if (isNested) {
            inner.scanned += scanned;
            // Only because `exec` is wrapped does `split` try a sticky search at every character.
            if (match || !isSticky) inner.searches++;
          } else if (meter.isOn) meter.charge(exec, account, scanned, match ? 1 : 0, timeOf(scanned));
          return match;
        },
      };
      return exec;
    });

    // It searches as it is iterated, so the harness's own finds all at once.
    const { matchAll } = String.prototype;
    const findAll = function (this: unknown, pattern: unknown) {
      return [...apply(matchAll, this, [pattern])].values();
    };
    originals.set(matchAll, nest(findAll));
  }

  /** An array becomes text through `join`, with no call in sight that could tell whose it is. */
  conversions(): void {
    const meter = this.#meter;
    const account = accountFor('strings');
    replace(Array.prototype, 'toString', (original) => {
      const { toText } = {
        toText(this: unknown): unknown {
          const text = meter.paused(() => apply(original, this, []));
          const ops = sizeOf(this) - FREE_STEPS;
          if (ops > 0 && meter.isOn && pageCaller(toText)) meter.add(toText, account, ops, 0, ops * JOIN_NS);
          return text;
        },
      };
      return toText;
    });
    TYPED.prototype.toString = Array.prototype.toString;
  }

  /** For a getter that makes a value from the bytes of a clone, once, however often it is asked. */
  received(path: string, name: string): void {
    const meter = this.#meter;
    const account = accountFor('cloning');
    const seen = new WeakSet<object>();
    const read = (_: unknown, data: unknown) => {
      if (!isObject(data) || seen.has(data) || !meter.isOn || !pageCaller(wrapper)) return data;
      seen.add(data);
      meter.add(wrapper, account, 0, 0, receiving(data));
      return data;
    };
    const wrapper = patchGetter(path, name, read) as object;
  }

  /** Spread, rest elements, `for…of`, `new Set` and the like all step an iterator. */
  iterators(holder: object, names: PropertyKey[], size: (self: unknown) => number, stepNs: number): void {
    const meter = this.#meter;
    const account = accountFor('copying');
    const wrap = (original: Callable) => {
      const { iterate } = {
        iterate(this: unknown): unknown {
          const iterator = original.call(this) as Iterator<unknown>;
          if (size(this) <= FREE_STEPS || !meter.isOn || !pageCaller(iterate)) return iterator;
          const step = iterator.next;
          let steps = 0;
          const next = () => {
            if (++steps > FREE_STEPS + 1 && meter.isOn) meter.add(next, account, 1, 0, stepNs);
            return step.call(iterator);
          };
          return Object.defineProperty(iterator, 'next', { value: next, writable: true, configurable: true });
        },
      };
      return iterate;
    };
    for (const name of names) replace(holder, name, wrap);
  }
}

export function meterBuiltIns(meter: Meter): void {
  const builtIns = new BuiltIns(meter);
  const forEach = (table: Costs, install: (path: string, name: string, cost: Cost) => void) => {
    for (const [path, costs] of Object.entries(table)) {
      for (const [name, cost] of Object.entries(costs)) install(path, name, cost);
    }
  };
  watchProxies();
  builtIns.regExps();
  for (const { prototype } of [Array, TYPED]) builtIns.sorts(prototype);
  for (const table of [COSTS, BROWSER_COSTS]) {
    forEach(table, (path, name, cost) => builtIns.method(lookUp(path) ?? {}, name, cost));
  }
  forEach(FORMATTERS, (...row) => builtIns.boundMethod(...row));
  forEach(READS, (...row) => builtIns.getter(...row));
  forEach(WRITES, (...row) => builtIns.setter(...row));
  builtIns.typedArrays();
  builtIns.conversions();
  builtIns.received('MessageEvent.prototype', 'data');
  builtIns.received('IDBRequest.prototype', 'result');
  for (const { prototype } of [Array, TYPED]) builtIns.iterators(prototype, ['keys', 'values', 'entries'], sizeOf, 0.4);
  builtIns.iterators(String.prototype, [Symbol.iterator], sizeOf, 3);
  builtIns.iterators(Map.prototype, ['keys', 'values', 'entries'], entriesIn(Map), 4);
  builtIns.iterators(Set.prototype, ['values', 'entries'], entriesIn(Set), 1.5);
  forEach(CLASSES, (path, name, cost) => builtIns.class(lookUp(path) ?? {}, name, cost));
  for (const name of ['Set', 'Map']) builtIns.class(globalThis, name, SET_OR_MAP);
}
