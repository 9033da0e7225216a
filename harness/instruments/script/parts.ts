// What the script instrument adds up. Page code imports this too.
import type { WorkClass } from '../../model/work.js';

/**
 * What one unit of each class took on the machine on which the built-ins were timed, in nanoseconds. A built-in's cost
 * is written as its time there, and counted as that many units.
 */
export const UNIT_NS = {
  plainOps: 0.6,
  hashing: 7,
  strings: 0.3,
  json: 3,
  sorting: 20,
  copying: 0.1,
  cloning: 40,
  intl: 600,
  dom: 300,
  allocations: 12,
  distinctOps: 35,
} as const satisfies Partial<Record<WorkClass, number>>;

export type ScriptClass = keyof typeof UNIT_NS;
export const SCRIPT_CLASSES = Object.keys(UNIT_NS) as ScriptClass[];

/** The public counts, and then the classes. `laterOps` are those among `ops` that the second edition did not count. */
export const PARTS = ['ops', 'objects', 'laterOps', ...SCRIPT_CLASSES] as const;
export type Part = (typeof PARTS)[number];
export type Amounts = Record<Part, number>;

/** Work beyond the plain operations that a piece of syntax or a call counts as. */
export type Surcharge = readonly [on: ScriptClass, nanoseconds: number];

/** By the number of its keys: V8 keeps a small object's properties in a list, and a large one's in a hash table. */
export const perKey = (keys: number, listed: number, hashed: number) =>
  keys * (keys <= 128 ? listed : keys <= 1020 ? Math.sqrt(listed * hashed) : hashed);
