import { observation } from '../../../../page/hooks/observation.js';
import { patch } from '../../../../page/hooks/patch.js';

/** A listener's failure ends the metering, and never reaches the page. */
export const failures = { report(_error: unknown): void {} };

function safely(listen: () => void): void {
  try {
    listen();
  } catch (error) {
    failures.report(error);
  }
}

/** Tells `listener` of each call of the page's that returned. */
export function observe<Self, Args extends unknown[], Result = undefined>(
  type: string,
  name: string,
  listener: (self: Self, args: Args, result: Result) => void,
): void {
  patch<Self, Args, Result>(
    `${type}.prototype`,
    name,
    (original) =>
      function (...args) {
        const result = original.apply(this, args);
        if (!observation.paused) safely(() => listener(this, args, result));
        return result;
      },
  );
}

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
    safely(() => listener(self, list));
    call(list);
  });
}
