/** WebIDL takes any iterable for a sequence. One that is not an array may not survive being read twice. */
function isLazy(value: unknown): value is Iterable<unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || ArrayBuffer.isView(value)) return false;
  return typeof Reflect.get(value, Symbol.iterator) === 'function';
}

function withArrayAt(position: number, ...args: unknown[]): unknown[] {
  return args.with(position, [...(args[position] as Iterable<unknown>)]);
}

/** A `Rule.prepare` that turns the sequences at one or two positions into arrays. */
export function sequenceAt(first: number, second = first) {
  return (...args: unknown[]): unknown[] | undefined => {
    if (isLazy(args[first])) return withArrayAt(first, ...args);
    return second !== first && isLazy(args[second]) ? withArrayAt(second, ...args) : undefined;
  };
}

/** A `Rule.prepare` that turns one member of a descriptor into an array, leaving the page's object as it is. */
export function sequenceIn(member: string) {
  return (descriptor?: Record<string, unknown> | null): unknown[] | undefined => {
    const value = descriptor?.[member];
    if (!descriptor || !isLazy(value)) return undefined;
    const array = [...value];
    return [new Proxy({}, { get: (_, key) => (key === member ? array : Reflect.get(descriptor, key)) })];
  };
}
