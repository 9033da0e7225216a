import { observation } from '../../../../page/hooks/observation.js';
import type { Counter } from '../../spec.js';
import { type Counters, SLOT } from './counters.js';

type Method = (this: unknown, ...args: unknown[]) => unknown;

/**
 * A method's class: what it counts besides `calls`. The shadow is what the spies know of the method's receiver.
 * Hooks run once the browser has accepted the arguments, and may return the object created, resized or deleted.
 */
export interface Rule<Shadow> {
  /** Rises by one with each call. */
  counts?: Counter;
  /** Gets the call's arguments. */
  effect?: (shadow: Shadow, ...args: never[]) => unknown;
  /** Gets the call's result, then its arguments. */
  made?: (shadow: Shadow, result: never, ...args: never[]) => unknown;
  /** Gives equivalent arguments when the page's own could be read only once. */
  prepare?: (...args: never[]) => unknown[] | undefined;
}

export type Rules<Shadow> = Record<string, Rule<Shadow>>;

/** One rule for each name in a list separated by white space. With no rule, they count in `calls` alone. */
export function each<Shadow>(names: string, rule: Rule<Shadow> = {}): Rules<Shadow> {
  return Object.fromEntries(names.match(/\S+/g)?.map((name) => [name, rule]) ?? []);
}

/** Gives nothing for a receiver on which calls have no effect, such as a lost context. */
export type ShadowFinder<Shadow> = (receiver: object) => Shadow | undefined;

function spyOf<Shadow>(
  counters: Counters,
  name: string,
  rule: Rule<Shadow>,
  find: ShadowFinder<Shadow>,
  native: Method,
) {
  const { counts, effect, made, prepare } = rule;
  const method = counters.method(name);
  const slot = counts ? SLOT[counts] : -1;
  const callsSlot = SLOT.calls;
  const hasHook = Boolean(effect ?? made);

  // `args` is only ever forwarded, which lets V8 leave it on the stack.
  return function spy(this: unknown, ...args: unknown[]): unknown {
    if (observation.paused) return native.apply(this, args);
    if (prepare !== undefined) {
      const prepared = prepare(...(args as never[]));
      if (prepared !== undefined) return spy.apply(this, prepared);
    }
    const shadow = hasHook || counters.follower !== undefined ? find(this as object) : undefined;
    let subject: unknown;
    try {
      const result = native.apply(this, args);
      if (slot >= 0) counters.add(slot, 1);
      if (shadow !== undefined) {
        subject =
          effect !== undefined
            ? effect(shadow, ...(args as never[]))
            : made?.(shadow, result as never, ...(args as never[]));
        counters.follower?.(name, this, shadow, result, ...args);
      }
      return result;
    } finally {
      method.calls++;
      counters.add(callsSlot, 1);
      counters.observer?.(name, subject as object | undefined);
    }
  };
}

/** Spies on every method of a prototype. One that has no rule still counts in `calls`. */
export function spyOn<Shadow>(
  counters: Counters,
  prototype: object,
  rules: Rules<Shadow>,
  find: ShadowFinder<Shadow>,
): void {
  // Descriptors, because a prototype's getters throw when read without an instance.
  for (const [name, { value: native }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name === 'constructor' || typeof native !== 'function') continue;
    const spy = spyOf(counters, name, rules[name] ?? {}, find, native);
    Object.defineProperties(spy, { name: { value: name }, length: { value: native.length } });
    Object.defineProperty(prototype, name, { value: spy });
  }
}
