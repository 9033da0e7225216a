/** WebGPU takes any iterable for a list, and some can be read only once. */
export function asArray<Item>(list: Iterable<Item>): Item[] {
  return Array.isArray(list) || !Object(list)[Symbol.iterator] ? (list as Item[]) : [...list];
}

/** The descriptor, with an array under `key`. */
export function withArray<Descriptor extends object>(descriptor: Descriptor, key: keyof Descriptor): Descriptor {
  const given = descriptor?.[key] as Iterable<unknown>;
  const value = asArray(given);
  return value === given ? descriptor : Object.create(descriptor, { [key]: { value } });
}
