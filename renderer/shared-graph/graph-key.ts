import { isTexture, type LeafRecord, uniformTypeOf } from './leaf.js';
import { traitsOf } from './texture-traits.js';

/** Everything of the caller's that selects code, as flat fields. A field that is `undefined` is absent. */
export type GraphKey<Key> = { readonly [Name in keyof Key]: string | number | boolean | undefined };

/** A frozen copy, so that changing the caller's object later cannot mislabel a graph. */
export function ownKey<Key extends object>(key: Key): Readonly<Key> {
  if (typeof key !== 'object' || key === null) {
    throw new TypeError(`The key is ${String(key)}. Give an object of flat fields, such as { mode: 'soft' }.`);
  }
  for (const [name, value] of Object.entries(key)) {
    if (!['string', 'number', 'boolean', 'undefined'].includes(typeof value)) {
      throw new TypeError(`Key field "${name}" must be a string, number or boolean. Other values belong in leaves.`);
    }
  }
  return Object.freeze({ ...key });
}

function presentFields<Value>(fields: Record<string, Value | undefined>): [string, Value][] {
  return Object.entries(fields)
    .filter((field): field is [string, Value] => field[1] !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Equal exactly when two materials can run the same code. */
export function configurationOf(key: object, leaves: LeafRecord): string {
  return JSON.stringify([
    // JSON alone would write NaN and both infinities as null.
    presentFields({ ...key }).map(([name, value]) => [name, typeof value, String(value)]),
    presentFields(leaves).map(([name, value]) => [name, isTexture(value) ? traitsOf(value) : uniformTypeOf(value)]),
  ]);
}
