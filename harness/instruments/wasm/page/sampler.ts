// Samples stacks by the instructions that have run, and not by time, so that the samples repeat.
import { callSites } from '../../../page/hooks/call-sites.js';
import { StackTable } from '../../../page/hooks/stacks.js';
import { type Controls, REASON } from '../../../page/webassembly/additions.js';
import type { Made } from '../../../page/webassembly/index.js';
import type { Sample } from '../protocol.js';

/** Each sample stands for about this share of what has been sampled so far. */
const SAMPLE_SHARE = 0.003;
const GOLDEN_RATIO = 0.618033988749895;
const DEPTH = 100;
const NEVER = 2 ** 62;
const FUNCTION_MARK = ':wasm-function[';
/** The module calls its hook through this many added functions. */
const ADDED_FRAMES = 2;
/** A shorter export has been minified. */
const SHORTEST_NAME = 4;

type Place = Pick<Sample, 'work' | 'entry' | 'leaf'> & { stack: number };

/** The exports' names by their functions' indices, which the browser gives as the functions' own names. */
function namesOf(exports: WebAssembly.Exports): Map<string, string> {
  const named = Object.entries(exports).filter(
    ([key, each]) => typeof each === 'function' && key.length >= SHORTEST_NAME,
  );
  return new Map(named.map(([key, each]) => [(each as CallableFunction).name, key]));
}

/** The functions that are running beneath the hook, innermost first, down to the one that script called. */
function runningFunctions(names: Map<string, string>): string[] {
  const running: string[] = [];
  for (const site of callSites(runningFunctions, DEPTH)) {
    const text = `${site}`;
    const at = text.lastIndexOf(FUNCTION_MARK);
    if (at < 0 && running.length > 0) break;
    if (at < 0) continue;
    const index = text.slice(at + FUNCTION_MARK.length, text.lastIndexOf(']'));
    running.push(site.getFunctionName() || (names.get(index) ?? index));
  }
  return running.slice(ADDED_FRAMES);
}

export class Sampler {
  readonly stacks = new StackTable();
  readonly #samples = new Map<string, Place & { amount: number }>();
  /** For each instance, what charges its last instructions and begins its next phase. */
  readonly #settlers = new Set<WeakRef<(step: number) => void>>();
  readonly #settlerOf = new WeakMap<object, unknown>();
  #total = 0;
  #phase = 0;
  #isOver = false;

  charge(place: Place, amount: number): void {
    if (amount === 0) return;
    const key = `${place.work} ${place.stack} ${place.entry}\n${place.leaf}`;
    const sample = this.#samples.get(key) ?? { ...place, amount: 0 };
    sample.amount += amount;
    this.#samples.set(key, sample);
  }

  /** `stack` made the instance, and so ran its start function. */
  follow({ exports, onHook }: Made, { ops, due }: Controls, stack: number): void {
    let names: Map<string, string> | undefined;
    let last: Place = { work: 'wasmOps', stack, entry: '', leaf: '' };
    let charged = BigInt(0);
    const settle = (step = 0) => {
      const amount = Number(ops.value - charged);
      this.charge(last, amount);
      this.#total += amount;
      charged = ops.value;
      due.value = charged + BigInt(step);
    };
    onHook((reason) => {
      if (reason !== REASON.due) return;
      names ??= namesOf(exports);
      const running = runningFunctions(names);
      last = { work: 'wasmOps', stack: this.stacks.capture(), entry: running.at(-1) ?? '', leaf: running[0] ?? '' };
      // Uneven steps do not fall in with the rhythm of a loop.
      this.#phase = (this.#phase + GOLDEN_RATIO) % 1;
      settle(Math.ceil(2 * SAMPLE_SHARE * this.#phase * this.#total));
    });
    settle(this.#isOver ? NEVER : 0);
    // The heap is being weighed, and this list must not grow.
    for (const settler of this.#isOver ? this.#settlers : []) if (!settler.deref()) this.#settlers.delete(settler);
    this.#settlerOf.set(ops, settle);
    this.#settlers.add(new WeakRef(settle));
  }

  /** The samples since the last call. Each instance samples afresh, unless this `isLast`. */
  take(isLast: boolean): Sample[] {
    for (const settler of this.#settlers) settler.deref()?.(isLast ? NEVER : 0);
    this.#isOver = isLast;
    const samples = [...this.#samples.values()].map(({ stack, ...sample }) => ({
      ...sample,
      stack: this.stacks.positionsOf(stack),
    }));
    this.#samples.clear();
    this.#total = 0;
    return samples;
  }
}
