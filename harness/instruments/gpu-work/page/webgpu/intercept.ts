import { observation } from '../../../../page/hooks/observation.js';
import { patch } from '../../../../page/hooks/patch.js';
import { withArray } from '../../../../page/skipping/webgpu/lists.js';

/** Lets `change` stand between the page and a method. It must make the call once. */
export function intercept<Self, Args extends unknown[], Result>(
  type: string,
  name: string,
  change: (self: Self, args: Args, call: (...args: Args) => Result) => Result,
): void {
  patch<Self, Args, Result>(
    `${type}.prototype`,
    name,
    (original) =>
      function (...args) {
        return observation.paused ? original.apply(this, args) : change(this, args, original.bind(this));
      },
  );
}

/** Tells `listener` of a method's one argument before the call. It may be an iterator, so the method gets a copy. */
export function withList<Self extends object>(
  type: string,
  name: string,
  listener: (self: Self, list: object[]) => void,
): void {
  intercept<Self, [Iterable<object>], void>(type, name, (self, args, call) => {
    if (!(Symbol.iterator in Object(args[0]))) return call(...args);
    const list = [...args[0]];
    listener(self, list);
    call(list);
  });
}

/** Makes an array of a descriptor's list, which as an iterator only the browser could read. Call it after `listen`. */
export function withListIn(type: string, name: string, key: string): void {
  intercept<unknown, [Record<string, unknown>], unknown>(type, name, (_, args, call) =>
    args[0] ? call(withArray(args[0], key)) : call(...args),
  );
}
