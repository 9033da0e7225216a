import { observation } from '../../../../page/hooks/observation.js';
import { patch } from '../../../../page/hooks/patch.js';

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
        if (!observation.paused) listener(this, args, result);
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
