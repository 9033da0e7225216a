// The sizes of the page's values, found without running a getter or a proxy's trap of the page's.
import { originals } from '../../../page/hooks/originals.js';
import { after, disguise } from '../../../page/hooks/patch.js';

const { isArray } = Array;
const { isView } = ArrayBuffer;
const { getPrototypeOf } = Object;

/** A reader of a built-in accessor, which a subclass cannot override. */
function reader<Value>(prototype: object, name: PropertyKey): (self: unknown) => Value {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, name)?.get as () => Value);
}

const TYPED = getPrototypeOf(Int8Array).prototype;
const typedKind = reader<string | undefined>(TYPED, Symbol.toStringTag);
const typedLength = reader<number>(TYPED, 'length');
const viewLength = reader<number>(DataView.prototype, 'byteLength');
const viewBuffer = reader<ArrayBuffer>(DataView.prototype, 'buffer');
const isGlobal = reader<boolean>(RegExp.prototype, 'global');
const isMultiline = reader<boolean>(RegExp.prototype, 'multiline');
const sourceOf = reader<string>(RegExp.prototype, 'source');
const isSticky = reader<boolean>(RegExp.prototype, 'sticky');
export const bufferOf = reader<ArrayBuffer>(TYPED, 'buffer');

/** The target of each proxy that the page has made, once it has made one. */
let targets: WeakMap<object, object> | undefined;

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** What a proxy stands for, or else the value itself. */
export const behind = <Value>(value: Value): Value => (targets?.get(value as object) as Value | undefined) ?? value;

export function watchProxies(): void {
  const note = <Made extends object>(proxy: Made, target: unknown) => {
    targets ??= new WeakMap();
    targets.set(proxy, behind(target as object));
    return proxy;
  };
  const Native = Proxy;
  after<unknown, { proxy: object }>('Proxy', 'revocable', (_, { proxy }, target) => note(proxy, target));
  const construct = (_: unknown, args: unknown[]) => note(Reflect.construct(Native, args), args[0]);
  globalThis.Proxy = disguise(new Native<ProxyConstructor>(Native, { construct }), Native);
  originals.set(Proxy, Native);
}

export function sizeOf(given: unknown): number {
  if (typeof given === 'string') return given.length;
  const value = targets ? behind(given) : given;
  if (isArray(value)) return value.length;
  if (isView(value)) return typedKind(value) ? typedLength(value) : viewLength(value);
  const isBuffer = isObject(value) && getPrototypeOf(value) === ArrayBuffer.prototype;
  return isBuffer ? (value as ArrayBuffer).byteLength : 0;
}

export const bufferBehind = (view: ArrayBufferView) => (typedKind(view) ? bufferOf(view) : viewBuffer(view));

/** For a `Map` or a `Set`. */
export const entriesIn = ({ prototype }: { prototype: object }) => reader<number>(prototype, 'size');

const COLLECTIONS = [Set, Map].map((kind) => ({ prototype: kind.prototype, size: entriesIn(kind) }));

/** The entries of a plain `Map` or `Set`, and 0 for anything else. */
export function entriesOf(value: unknown): number {
  if (!isObject(value) || behind(value) !== value) return 0;
  const prototype = getPrototypeOf(value);
  return COLLECTIONS.find((each) => each.prototype === prototype)?.size(value) ?? 0;
}

/** Where a regular expression's next search starts, and whether it may only match there. */
export function searchStart(pattern: unknown): { from: number; isSticky: boolean } {
  const sticky = isSticky(pattern);
  const from = sticky || isGlobal(pattern) ? (pattern as RegExp).lastIndex : 0;
  return { from: typeof from === 'number' ? from || 0 : 0, isSticky: sticky };
}

/** Whether a regular expression can match only at the start of a text: it begins with `^`, and has no alternative to that. */
export function isAnchored(pattern: unknown): boolean {
  const source = sourceOf(pattern);
  if (source[0] !== '^' || isMultiline(pattern)) return false;
  let [depth, isInClass] = [0, false];
  for (let at = 1; at < source.length; at++) {
    const character = source[at];
    if (character === '\\') at++;
    else if (character === '[' || character === ']') isInClass = character === '[';
    else if (isInClass) continue;
    else if (character === '|' && depth === 0) return false;
    else if (character === '(' || character === ')') depth += character === '(' ? 1 : -1;
  }
  return true;
}
