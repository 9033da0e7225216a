// What a call of each of the language's built-ins costs. Those that only call back, such as `forEach` and `reduce`, are
// counted by their callbacks, and those that take a fixed time are in `native-calls.ts`.
import { FREE_STEPS } from '../free-steps.js';
import { perKey, type ScriptClass } from '../parts.js';
import {
  type Amount,
  type Cost,
  type Costs,
  each,
  inner,
  later,
  none,
  ofFirst,
  ofResult,
  type Time,
  taking,
} from './cost.js';
import { behind, bufferOf, entriesOf, isObject, sizeOf } from './sizes.js';
import { weigh } from './weights.js';

const keysIn = (value: unknown) => sizeOf(value) || (isObject(value) ? Object.keys(behind(value)).length : 0);

/** An index argument, as the built-ins read it. Other types are not converted, which could run the page's code. */
function indexIn(size: number, value: unknown, otherwise: number): number {
  if (typeof value !== 'number') return otherwise;
  const index = Math.trunc(value) || 0;
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

const span = (size: number, from: unknown, to?: unknown) =>
  Math.max(indexIn(size, to, size) - indexIn(size, from, 0), 0);

const one: Amount = () => 1;
const ofSelf: Amount = (self) => sizeOf(self);
const ofLarger: Amount = (self, _, result) => Math.max(sizeOf(self), sizeOf(result));
const ifFound: Amount = (_, __, result) => (result ? 1 : 0);

const forwards: Amount = (self, args, found) =>
  span(sizeOf(self), args[1], found === -1 ? undefined : (found as number) + 1);
const backwards: Amount = (self, args, found) => {
  const size = sizeOf(self);
  return Math.max(Math.min(indexIn(size, args[1], size) + 1, size) - Math.max(found as number, 0), 0);
};
const including: Amount = (self, args, isFound) => {
  const isPlain = isFound && sizeOf(self) > 0 && !isObject(args[1]) && !(typeof self === 'string' && isObject(args[0]));
  const holder = typeof self === 'string' ? String.prototype : Array.prototype;
  return forwards(self, args, isPlain ? Reflect.apply(INDEX_OF.get(holder) as () => number, behind(self), args) : -1);
};
const INDEX_OF = new Map<object, unknown>([
  [String.prototype, String.prototype.indexOf],
  [Array.prototype, Array.prototype.indexOf],
]);
/** A comparison function's calls are counted as script. */
const sorting: Amount = (self, args) => sizeOf(self) * (args[0] ? 1 : Math.ceil(Math.log2(sizeOf(self) + 1)));

/** What `splice` removes, what it puts in, and the tail that it moves. */
const splicing: Amount = (self, args, removed) => {
  const before = sizeOf(self) + sizeOf(removed) - Math.max(args.length - 2, 0);
  return sizeOf(removed) + (before === sizeOf(self) ? 0 : span(sizeOf(self), indexIn(before, args[0], 0)));
};

/** V8 shifts an array by moving its start, unless it is so long that it has a page of memory to itself. */
const LONGEST_TRIMMED = 24_000;
export const JOIN_NS = 15;
export const REGEXP_NS = { search: 45, character: 0.4 };
/** A typed array of more than 64 bytes has its memory outside V8's heap, which takes much longer to get and to free. */
const TYPED_NS = { small: 20, large: 650, longestSmall: 16, element: 0.35 };

const making = (cost: Cost): Cost => ({ ...cost, allocations: one });
const copying = (ops: Amount, element: number, call = 0) => taking('copying', ops, element, call);
const text = (ops: Amount, character: number, call = 15) => taking('strings', ops, character, call);
/** The garbage collector must be told of each object that moves within an array. */
const moving = (ops: Amount): Cost => ({
  on: 'copying',
  ops,
  time: (size, self) =>
    35 + size * (sizeOf(self) > 0 && typeof (behind(self) as unknown[])[0] !== 'number' ? 1.1 : 0.07),
});
const newTyped = (length: number) => (length > TYPED_NS.longestSmall ? TYPED_NS.large : TYPED_NS.small);
const byKeys = (ops: Amount, listed: number, hashed: number, on: ScriptClass = 'hashing'): Cost => ({
  on,
  ops,
  time: (keys) => 10 + perKey(keys, listed, hashed),
});
/** For a method that may search with a regular expression many times. */
const searching = (ops: Amount, more: Time = () => 0): Cost => ({
  on: 'strings',
  ops,
  time: (size, self, args, result) =>
    30 + size * REGEXP_NS.character + inner.searches * REGEXP_NS.search + more(size, self, args, result),
});
const scanned: Amount = () => inner.scanned;
/** With a limit, it stops at its last piece. */
const splitting: Amount = (self, args, pieces) =>
  sizeOf(pieces) === args[1]
    ? (pieces as unknown[]).reduce((sum: number, piece) => sum + sizeOf(piece), 0)
    : sizeOf(self);
const filled: Amount = (self, args) => span(sizeOf(self), args[1], args[2]);

function searches(on: ScriptClass, time: Time): Record<string, Cost> {
  const costOf = (ops: Amount) => ({ on, ops, time });
  return { indexOf: costOf(forwards), lastIndexOf: costOf(backwards), includes: costOf(including) };
}

/** `comparison` is the time that the method's own takes. */
function lists(comparison: number): Record<string, Cost> {
  const sort: Cost = {
    on: 'sorting',
    ops: sorting,
    time: (size, _, args) => (args[0] ? inner.comparisons * 20 : size * comparison),
  };
  return {
    ...each('map filter', making(copying(ofLarger, 6))),
    ...each('flat flatMap', making(copying(ofLarger, 10))),
    ...each('slice toReversed toSpliced with', making(copying(ofResult, 0.43, 8))),
    ...each('fill copyWithin', copying(filled, 0.1, 20)),
    join: { on: 'strings', ops: ofLarger, time: (size, self) => sizeOf(self) * JOIN_NS + size * 0.1 },
    reverse: copying(ofSelf, 1),
    sort,
    toSorted: making(sort),
  };
}

const bothSets: Amount = (self, args) => entriesOf(self) + entriesOf(args[0]);
const smallerSet: Amount = (self, args) => Math.min(entriesOf(self), entriesOf(args[0]) || Infinity);
/** Each entry that it goes through is looked up, and each that it keeps is added. */
const setting = (ops: Amount, kept: number): Cost =>
  later({ on: 'hashing', ops, time: (size, _, __, result) => 30 + size * 7 + entriesOf(result) * kept });

export const COSTS: Costs = {
  'Array.prototype': {
    ...lists(22),
    // Objects are compared several at a time.
    ...searches(
      'copying',
      (size, _, args) => size * (typeof args[0] === 'string' ? 1.4 : isObject(args[0]) ? 0.05 : 0.2),
    ),
    concat: making(copying(ofResult, 0.5, 120)),
    shift: moving((self) => (sizeOf(self) > LONGEST_TRIMMED ? sizeOf(self) : 1)),
    unshift: moving(ofSelf),
    splice: making(moving(splicing)),
  },
  Array: {
    of: making(copying(ofResult, 1)),
    from: making({
      on: 'copying',
      ops: ofResult,
      // What has only a length is read index by index.
      time: (size, _, args) => size * (sizeOf(args[0]) + entriesOf(args[0]) === 0 ? 55 : args[1] ? 15 : 0.43),
    }),
  },
  'Int8Array.__proto__.prototype': {
    ...lists(6.6),
    ...searches('copying', (size) => size),
    slice: making({ on: 'copying', ops: ofResult, time: (size) => newTyped(size) + size }),
    set: { on: 'copying', ops: ofFirst, time: (size, _, args) => 25 + size * (Array.isArray(args[0]) ? 1.1 : 0.1) },
    subarray: making(taking('allocations', none, 0, 35)),
  },
  'Int8Array.__proto__': each('from of', making(copying(ofResult, 4.3, TYPED_NS.small))),
  'ArrayBuffer.prototype': { slice: making(copying(ofResult, 0.3, TYPED_NS.large)) },
  'Function.prototype': { bind: making(taking('allocations', none, 0)) },
  'Set.prototype': {
    ...each('union symmetricDifference', setting(bothSets, 4)),
    intersection: setting(smallerSet, 19),
    difference: setting(smallerSet, 6),
    ...each(
      'isSubsetOf isSupersetOf isDisjointFrom',
      setting((self, args, is) => (is ? smallerSet(self, args, is) : 1), 0),
    ),
  },
  Object: {
    ...each('keys getOwnPropertyNames', making(byKeys(ofResult, 1, 50))),
    values: making(byKeys(ofResult, 6.6, 210)),
    entries: { ...byKeys(ofResult, 1, 280), allocations: (_, __, entries) => 1 + sizeOf(entries) },
    fromEntries: making(taking('hashing', (_, __, result) => keysIn(result), 100)),
    assign: byKeys(
      (_, args) => args.slice(1).reduce((sum: number, source) => sum + keysIn(source), 0),
      4,
      340,
      'copying',
    ),
    create: making(taking('allocations', none, 0)),
  },
  Reflect: { ownKeys: making(byKeys(ofResult, 1, 50)) },
  JSON: {
    // A reviver may return anything, and what it makes is counted as script.
    parse: {
      ...taking('json', ofFirst, 4, 70),
      allocations: (_, args, result) => (args[1] ? 1 : weigh(result).objects),
    },
    stringify: taking('json', ofResult, 2.5, 70),
  },
  'String.prototype': {
    ...searches('strings', (size) => 10 + size * 0.3),
    ...each('repeat padStart padEnd toLowerCase toUpperCase normalize', text(ofLarger, 0.33, 30)),
    ...each('replace replaceAll', searching(ofLarger)),
    search: searching(scanned),
    match: { ...searching(scanned), allocations: ifFound },
    split: making(searching(splitting, (_, __, ___, pieces) => 60 + sizeOf(pieces) * 30)),
    // With options it makes a collator each time.
    localeCompare: { on: 'intl', ops: ofSelf, time: (_, __, args) => (args[2] ? 5300 : 8) },
  },
  globalThis: each('atob btoa', text(ofFirst, 0.7, 100)),
  'TextDecoder.prototype': { decode: text(ofFirst, 0.7, 150) },
  'TextEncoder.prototype': { encode: making(text(ofFirst, 1.9, TYPED_NS.large)) },
};

/** A view copies nothing, and memory is zeroed much faster than it is copied. */
export const TYPED_ARRAY: Cost = {
  on: 'allocations',
  ops: (_, args, array) =>
    typeof args[0] === 'number' ? Math.floor(sizeOf(array) / 8) : bufferOf(array) === args[0] ? 0 : sizeOf(array),
  time(size, _, args, array) {
    if (typeof args[0] === 'number') return newTyped(sizeOf(array)) + sizeOf(array) * TYPED_NS.element;
    return newTyped(size) + size * 1.2;
  },
};

/** The operations are those of the iterator that it steps. */
export const SET_OR_MAP: Cost = {
  on: 'hashing',
  ops: (_, args) => Math.max(sizeOf(args[0]) + entriesOf(args[0]) - FREE_STEPS, 0),
  time: (size, _, args, made) => (args[0] ? Math.max(size, entriesOf(made)) * 25 : 0),
};
