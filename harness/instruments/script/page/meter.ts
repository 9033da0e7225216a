import { type CallSite, callSites, isHarness } from '../../../page/hooks/call-sites.js';
import { observation } from '../../../page/hooks/observation.js';
import { PARTS, type ScriptClass, UNIT_NS } from '../parts.js';
import type { Charge } from '../protocol.js';

/** A call with an input this large is worth the time that it takes to look at its caller. */
const LARGE = 2000;
/** Each sample stands for about this share of what its built-in has done so far. */
const SAMPLE_SHARE = 0.005;
const GOLDEN_RATIO = 0.618033988749895;

const { round } = Math;
const inMicrotask = queueMicrotask.bind(globalThis);

/** Built-ins that call each other have frames too, but no lines. */
const callerOf = (wrapper: object) => callSites(wrapper, 4).find((each) => each.getLineNumber());

/** The line that called `wrapper`, unless it is the harness's or Puppeteer's. */
export function pageCaller(wrapper: object): CallSite | undefined {
  const site = callerOf(wrapper);
  return site && !isHarness(site) ? site : undefined;
}

/** Where one built-in's work is added up. */
export interface Account {
  slot: number;
  /** Whether the second edition left it out. */
  isLater: boolean;
}

export const accountFor = (on: ScriptClass, isLater = false): Account => ({ slot: PARTS.indexOf(on), isLater });

const OPS = PARTS.indexOf('ops');
const OBJECTS = PARTS.indexOf('objects');
const LATER_OPS = PARTS.indexOf('laterOps');
const ALLOCATIONS = PARTS.indexOf('allocations');
const noSlots = () => PARTS.map(() => 0);

/** Classes are kept in whole picoseconds, so that equal frames differ by nothing. */
function addTo(slots: number[], account: Account, ops: number, objects: number, nanoseconds: number): void {
  (slots[OPS] as number) += ops;
  (slots[OBJECTS] as number) += objects;
  (slots[ALLOCATIONS] as number) += objects * UNIT_NS.allocations * 1000;
  (slots[account.slot] as number) += round(nanoseconds * 1000);
  if (account.isLater) (slots[LATER_OPS] as number) += ops;
}

/** Sampling of one built-in, by amount and not by time, so that it repeats. */
class Sampler {
  readonly owed = noSlots();
  last: Charge | undefined;
  #total = 0;
  #dueAt = 0;
  #phase = 0;

  isDue(size: number): boolean {
    // A call counts for something itself, so that small ones are sampled too.
    this.#total += size + 16;
    if (this.#total < this.#dueAt) return false;
    // Uneven steps do not fall in with the rhythm of a loop.
    this.#phase = (this.#phase + GOLDEN_RATIO) % 1;
    this.#dueAt = this.#total * (1 + 2 * SAMPLE_SHARE * this.#phase);
    return true;
  }

  settle(): void {
    const { last, owed } = this;
    if (!last) return;
    for (let slot = 0; slot < owed.length; slot++) (last.slots[slot] as number) += owed[slot] as number;
    owed.fill(0);
  }
}

/** Adds up what built-ins do for the page's scripts and, when asked for causes, samples where. */
export class Meter {
  readonly total = noSlots();
  #isPaused = false;
  readonly #samplers: Map<Account, Sampler> | undefined;
  readonly #charges = new Map<string, Charge>();
  /** The page's script is known to be running, until the next microtask. */
  #isPageRunning = false;

  constructor({ causes }: { causes: boolean }) {
    this.#samplers = causes ? new Map() : undefined;
  }

  get isOn(): boolean {
    return !this.#isPaused && !observation.paused;
  }

  paused<Result>(work: () => Result): Result {
    const wasPaused = this.#isPaused;
    this.#isPaused = true;
    try {
      return work();
    } finally {
      this.#isPaused = wasPaused;
    }
  }

  /** The probe's own calls never come here, but those of a Puppeteer evaluation do. */
  charge(wrapper: object, account: Account, ops: number, objects: number, nanoseconds: number): void {
    if (ops + objects + nanoseconds === 0) return;
    if (!this.#isPageRunning || ops >= LARGE) {
      const caller = callerOf(wrapper);
      // In `.then(JSON.parse)` it has no caller at all.
      if (!caller && ops >= LARGE) addTo(this.total, { ...account, isLater: true }, ops, objects, nanoseconds);
      if (!caller || isHarness(caller)) return;
    }
    if (!this.#isPageRunning) inMicrotask(this.#forgetCaller);
    this.#isPageRunning = true;
    this.add(wrapper, account, ops, objects, nanoseconds);
  }

  /** For work that is known to be the page's. */
  add(wrapper: object, account: Account, ops: number, objects: number, nanoseconds: number): void {
    addTo(this.total, account, ops, objects, nanoseconds);
    if (!this.#samplers) return;
    const sampler = this.#samplers.get(account) ?? new Sampler();
    this.#samplers.set(account, sampler);
    addTo(sampler.owed, account, ops, objects, nanoseconds);
    const site = sampler.isDue(ops + nanoseconds) && pageCaller(wrapper);
    if (!site) return;
    const [hash, offset] = [site.getScriptHash(), site.getPosition()];
    sampler.last = this.#charges.get(`${hash} ${offset}`) ?? { hash, offset, slots: noSlots() };
    this.#charges.set(`${hash} ${offset}`, sampler.last);
    sampler.settle();
  }

  /** The samples since the last call. */
  takeCharges(): Charge[] {
    for (const sampler of this.#samplers?.values() ?? []) sampler.settle();
    const charges = [...this.#charges.values()];
    this.#samplers?.clear();
    this.#charges.clear();
    return charges;
  }

  readonly #forgetCaller = () => {
    this.#isPageRunning = false;
  };
}
