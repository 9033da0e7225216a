/** What a dotted path from the global object leads to, where this realm has it. */
export function lookUp(path: string): Record<string, unknown> | undefined {
  const step = (holder: unknown, key: string) => (holder as Record<string, unknown> | undefined)?.[key];
  return path.split('.').reduce(step, globalThis) as Record<string, unknown> | undefined;
}

/** Replaces a method where it exists, and returns how to put the original back. */
export function patch<Self, Args extends unknown[], Result>(
  where: string | Record<string, unknown>,
  name: string,
  wrap: (original: (this: Self, ...args: Args) => Result) => (this: Self, ...args: Args) => Result,
): () => void {
  const holder = typeof where === 'string' ? lookUp(where) : where;
  const original = holder?.[name];
  if (!holder || typeof original !== 'function') return () => {};
  const wrapper = wrap(original as (this: Self, ...args: Args) => Result);
  holder[name] = wrapper;
  return () => {
    if (holder[name] === wrapper) holder[name] = original;
  };
}

/** Calls `listener` after each call of a method that returned. */
export function after<Self, Result = unknown>(
  where: string | Record<string, unknown>,
  name: string,
  listener: (self: Self, result: Result, first: unknown) => void,
): () => void {
  return patch<Self, unknown[], Result>(
    where,
    name,
    (original) =>
      function (...args) {
        const result = original.apply(this, args);
        listener(this, result, args[0]);
        return result;
      },
  );
}

/** Calls `listener` after each write that changed an accessor's value. */
export function afterChange<Self extends object>(path: string, name: string, listener: (self: Self) => void): void {
  const holder = lookUp(path);
  const original = holder && Object.getOwnPropertyDescriptor(holder, name)?.set;
  if (!original) return;
  Object.defineProperty(holder, name, {
    set(this: Self, value: unknown) {
      const before = Reflect.get(this, name);
      original.call(this, value);
      if (Reflect.get(this, name) !== before) listener(this);
    },
  });
}

/** Passes each read of an accessor through `read`. */
export function patchGetter<Self, Value>(path: string, name: string, read: (self: Self, value: Value) => Value): void {
  const holder = lookUp(path);
  const original = holder && Object.getOwnPropertyDescriptor(holder, name)?.get;
  if (!original) return;
  Object.defineProperty(holder, name, {
    get(this: Self) {
      return read(this, original.call(this));
    },
  });
}

/** Hands each write of an accessor to `write`, which calls `set` to let it happen. */
export function patchSetter<Self>(
  path: string,
  name: string,
  write: (self: Self, set: () => void, value: unknown) => void,
): void {
  const holder = lookUp(path);
  const original = holder && Object.getOwnPropertyDescriptor(holder, name)?.set;
  if (!original) return;
  Object.defineProperty(holder, name, {
    set(this: Self, value: unknown) {
      write(this, () => original.call(this, value), value);
    },
  });
}
