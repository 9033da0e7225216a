// Puts the meter in front of the built-ins. Proxies keep their names, lengths and native `toString`.
import { originalOf, originals } from '../../../page/hooks/originals.js';
import { lookUp } from '../../../page/hooks/patch.js';
import { COSTS, type Cost, sizeOf, TYPED_ARRAY } from './costs.js';
import { type Meter, pageCaller } from './meter.js';

type Callable = (...args: unknown[]) => unknown;

/** Only a stack trace tells whose iteration it is, which is too slow for short ones. So the first steps are free. */
const FREE_STEPS = 32;
const TYPED = Object.getPrototypeOf(Int8Array);

function replace(holder: object, key: PropertyKey, handler: ProxyHandler<Callable>): void {
  const original = Reflect.get(holder, key);
  if (typeof original !== 'function') return;
  const proxy = new Proxy(original, handler);
  originals.set(proxy, original);
  // One function may go by two names, as `values` does.
  for (const name of Reflect.ownKeys(holder)) {
    const isAlias = name === key || (name === Symbol.iterator && Reflect.get(holder, name) === original);
    if (isAlias) Reflect.set(holder, name, proxy);
  }
}

function meterMethod(meter: Meter, holder: object, name: string, { ops, allocations }: Cost): void {
  const apply = (original: Callable, self: unknown, args: unknown[]) => {
    const result = Reflect.apply(original, self, args);
    if (meter.isOn) meter.charge(apply, ops(self, args, result), allocations ? allocations(self, args, result) : 0);
    return result;
  };
  replace(holder, name, { apply });
}

function meterTypedArrays(meter: Meter): void {
  const kinds = ['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'BigInt64', 'BigUint64'];
  for (const name of [...kinds, 'Float16', 'Float32', 'Float64'].map((kind) => `${kind}Array`)) {
    const construct = (original: Callable, args: unknown[], newTarget: object) => {
      const array = Reflect.construct(original, args, originalOf(newTarget as Callable));
      if (meter.isOn) meter.charge(construct, TYPED_ARRAY.ops(undefined, args, array), 0);
      return array;
    };
    replace(globalThis, name, { construct });
    Reflect.set(lookUp(`${name}.prototype`) ?? {}, 'constructor', lookUp(name));
  }
  // `slice` and its like are charged themselves, and make their results with this.
  Object.defineProperty(TYPED, Symbol.species, {
    get() {
      return originalOf(this);
    },
  });
}

/** `test` and the string methods call `exec` themselves, for the harness too, and that must not be charged again. */
function meterRegExps(meter: Meter): void {
  let isNested = false;
  let scanned = 0;
  const nest = (original: Callable, self: unknown, args: unknown[]) => {
    const wasNested = isNested;
    isNested = true;
    try {
      return Reflect.apply(original, self, args);
    } finally {
      isNested = wasNested;
    }
  };
  for (const name of ['match', 'replace', 'replaceAll', 'search', 'split'])
    replace(String.prototype, name, { apply: nest });
  replace(RegExp.prototype, 'test', { apply: nest });
  meterMethod(meter, RegExp.prototype, 'test', { ops: () => scanned });

  const apply = (exec: Callable, self: RegExp, args: unknown[]) => {
    const from = self?.global || self?.sticky ? self.lastIndex : 0;
    const match = Reflect.apply(exec, self, args) as RegExpExecArray | null;
    scanned = Math.max((match ? match.index + match[0].length : self.sticky ? 0 : sizeOf(args[0])) - from, 0) || 0;
    if (!isNested && meter.isOn) meter.charge(apply, scanned, match ? 1 : 0);
    return match;
  };
  replace(RegExp.prototype, 'exec', { apply });

  // It searches as it is iterated, so the harness's own finds all at once.
  const { matchAll } = String.prototype;
  replace(String.prototype, 'matchAll', {});
  originals.set(String.prototype.matchAll, function (this: string, pattern: RegExp) {
    return nest(() => [...matchAll.call(this, pattern)].values(), undefined, []);
  });
}

/** An array becomes text through `join`, with no call in sight that could tell whose it is. */
function meterConversions(meter: Meter): void {
  const apply = (original: Callable, self: unknown, args: unknown[]) => {
    const text = meter.paused(() => Reflect.apply(original, self, args));
    const ops = sizeOf(self) - FREE_STEPS;
    if (ops > 0 && meter.isOn && pageCaller(apply)) meter.add(apply, ops, 0);
    return text;
  };
  for (const { prototype } of [Array, TYPED]) replace(prototype, 'toString', { apply });
}

/** Spread, rest elements, `for…of`, `new Set` and the like all step an iterator. */
function meterIterators(meter: Meter, holder: object, names: PropertyKey[], size: (self: never) => number): void {
  const apply = (original: Callable, self: never, args: unknown[]) => {
    const iterator = Reflect.apply(original, self, args) as Iterator<unknown>;
    if (size(self) <= FREE_STEPS || !meter.isOn || !pageCaller(apply)) return iterator;
    const step = iterator.next;
    let steps = 0;
    const next = () => {
      if (++steps > FREE_STEPS + 1 && meter.isOn) meter.add(next, 1, 0, apply);
      return step.call(iterator);
    };
    return Object.defineProperty(iterator, 'next', { value: next, writable: true, configurable: true });
  };
  for (const name of names) replace(holder, name, { apply });
}

export function meterBuiltIns(meter: Meter): void {
  meterRegExps(meter);
  for (const [path, costs] of Object.entries(COSTS)) {
    for (const [name, cost] of Object.entries(costs)) meterMethod(meter, lookUp(path) ?? {}, name, cost);
  }
  meterTypedArrays(meter);
  meterConversions(meter);
  const lists = ['keys', 'values', 'entries'];
  meterIterators(meter, Array.prototype, lists, sizeOf);
  meterIterators(meter, TYPED.prototype, lists, sizeOf);
  meterIterators(meter, String.prototype, [Symbol.iterator], sizeOf);
  for (const { prototype } of [Map, Set]) meterIterators(meter, prototype, lists, ({ size }: Set<unknown>) => size);
}
