// The probe must not be counted for its own use of a built-in that an instrument has replaced. So the build sends its
// calls of built-in methods, and each `new`, through these two: see ci/original-calls.mjs.
type Callable = (...args: unknown[]) => unknown;

/** Each built-in, by what replaced it. */
export const originals = new WeakMap<object, object>();

export function originalOf<Value extends object>(value: Value): Value {
  return (originals.get(value) as Value | undefined) ?? value;
}

export function callOriginal(self: Record<string, Callable>, method: string, ...args: unknown[]): unknown {
  return Reflect.apply(originalOf(self[method] as Callable), self, args);
}
