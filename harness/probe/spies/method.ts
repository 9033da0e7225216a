export type Method = (this: unknown, ...args: unknown[]) => unknown;

/** The prototype of a global interface, if this realm has it. */
export function prototypeOf(interfaceName: string): object | undefined {
  return (Reflect.get(globalThis, interfaceName) as { prototype?: object } | undefined)?.prototype;
}

/** The methods that a prototype itself declares. Reads descriptors, since its getters throw without an instance. */
export function methodNames(prototype: object): string[] {
  return Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([name, { value }]) => name !== 'constructor' && typeof value === 'function')
    .map(([name]) => name);
}

/** Swaps a method for a wrapper with the same name and arity. Does nothing where the method does not exist. */
export function wrapMethod(prototype: object, name: string, wrap: (inner: Method) => Method): void {
  const inner: Method | undefined = Reflect.get(prototype, name);
  if (!inner) return;
  const value = Object.defineProperties(wrap(inner), { name: { value: name }, length: { value: inner.length } });
  Object.defineProperty(prototype, name, { value });
}
