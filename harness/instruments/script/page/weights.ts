// How much there is in a value that was parsed, cloned or posted.
import { bufferBehind, entriesOf, isObject, sizeOf } from './sizes.js';

export interface Weight {
  values: number;
  objects: number;
  characters: number;
  /** Those of its arrays and buffers, and the bytes of the whole buffers, which is what a clone copies. */
  elements: number;
  bytes: number;
}

export const NO_WEIGHT: Readonly<Weight> = { values: 0, objects: 0, characters: 0, elements: 0, bytes: 0 };

const { getOwnPropertyDescriptor } = Object;
const { forEach } = Array.prototype;

/** It runs no getter. With `seen`, an object may occur more than once. */
export function weigh(root: unknown, seen?: Set<object>): Weight {
  const weight = { ...NO_WEIGHT };
  const open = [root];
  const add = (value: unknown) => void open.push(value);
  let buffers: Set<object> | undefined;
  const addBinary = (value: ArrayBufferView | ArrayBuffer) => {
    const buffer = ArrayBuffer.isView(value) ? bufferBehind(value) : value;
    // A buffer that is shared, or has been transferred, has no size.
    if (sizeOf(buffer) === 0) return;
    weight.elements += sizeOf(value);
    buffers ??= new Set();
    if (!buffers.has(buffer)) weight.bytes += sizeOf(buffer);
    buffers.add(buffer);
  };
  for (; open.length > 0; weight.values++) {
    const value = open.pop();
    if (typeof value === 'string') weight.characters += value.length;
    if (!isObject(value) || seen?.has(value)) continue;
    seen?.add(value);
    weight.objects++;
    if (Array.isArray(value)) forEach.call(value, add);
    else if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) addBinary(value);
    else if (entriesOf(value) === 0)
      Object.keys(value).forEach((key) => void add(getOwnPropertyDescriptor(value, key)?.value));
    else if (value instanceof Map) value.forEach((entry, key) => void open.push(key, entry));
    else (value as Set<unknown>).forEach(add);
  }
  return weight;
}
