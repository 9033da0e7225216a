// The form of a built-in's cost.
import type { ScriptClass } from '../parts.js';
import { sizeOf } from './sizes.js';

export type Amount = (self: unknown, args: unknown[], result: unknown) => number;
/** In nanoseconds, as in `parts.ts`. `ops` is what the cost's own `ops` gave. */
export type Time = (ops: number, self: unknown, args: unknown[], result: unknown) => number;

export interface Cost {
  on: ScriptClass;
  /** One for each element, key or character that it goes through. */
  ops: Amount;
  allocations?: Amount;
  /** Without that of its allocations. */
  time: Time;
  /** Whether the second edition left it out. */
  isLater?: boolean;
}

/** By the path of their holder from the global object. */
export type Costs = Record<string, Record<string, Cost>>;

/** What the latest call of a built-in did inside. */
export const inner = { comparisons: 0, searches: 0, scanned: 0 };

export const none: Amount = () => 0;
export const ofFirst: Amount = (_, args) => sizeOf(args[0]);
export const ofResult: Amount = (_, __, result) => sizeOf(result);

/** It takes so many nanoseconds for each operation, and for each call. */
export const taking = (on: ScriptClass, ops: Amount, operation: number, call = 0): Cost => ({
  on,
  ops,
  time: (size) => call + size * operation,
});
export const later = (cost: Cost): Cost => ({ ...cost, isLater: true });
export const each = (names: string, cost: Cost) => Object.fromEntries(names.split(' ').map((name) => [name, cost]));
