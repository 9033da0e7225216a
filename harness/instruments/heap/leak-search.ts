// Decides how long a page runs on, and when it is weighed.
import { sum } from 'd3-array';
import {
  evenGrowth,
  hasPaused,
  hasSettled,
  isRuledOut,
  lastingRate,
  type Terms,
  type Weighing,
} from './lasting-growth.js';
import { byPart, PARTS, type Part, type Weights } from './protocol.js';

/** Something that can be done again and again: frames, an action, or a scenario's life. */
export interface Repeatable {
  terms: Terms;
  /** The steps that have run. */
  readonly steps: number;
  /** The steps from one weighing to the next. */
  readonly round: number;
  /** The most rounds that a search takes. */
  rounds: number;
  /** Whether even growth is a leak at once. Frames run on, since a ring or a pool takes many of them to fill. */
  isWhole: boolean;
  /** The steps in which it does all that it does, where those are many. */
  period?: number;
  /** Runs at least so many steps. Resolves to false if the page has stopped by itself. */
  run(steps: number): Promise<boolean>;
}

export interface Growth {
  /** In bytes a step. */
  rates: Weights;
  /** Whether the same was added from one weighing to the next. */
  isEven: boolean;
}

/** The most that one stretch may add at the pace so far, so that a fast leak does not crash the tab. */
const LONGEST_RISE = 128e6;
/** Even growth of this much is not waited out, nor the lesser amount once the page has run four times as long. */
const TOO_MUCH = { atOnce: 256e6, inTheEnd: 32e6 };
/** How far the rates of stretches may differ and still be even. Arrays that grow in steps blur it. */
const EVEN = { strictly: 0.1, roughly: 0.5 };
/**
 * The optimiser's notes on what each compiled function depends on are objects too, so these are weighed more coarsely.
 * So is the inside of a module, which cannot be collected first.
 */
const COARSER = 8;
/** With fewer, growth cannot be told from chance. */
const FEWEST_WEIGHINGS = 4;

export const totalOf = (weights: Weights) => sum(PARTS, (part) => weights[part]);

export const NO_GROWTH: Growth = { rates: byPart(() => 0), isEven: false };

/** Weighs the page from round to round, for as long as it takes to tell whether it leaks. */
export async function searchForLeak(weigh: () => Promise<Weights>, work: Repeatable): Promise<Growth> {
  const { terms, steps: start } = work;
  const coarse = { ...terms, least: terms.least * COARSER, noise: terms.noise * COARSER };
  const termsOf = (part: Part) => (part === 'objects' || part === 'modules' ? coarse : terms);
  const log = [{ at: start, weights: await weigh() }];
  const seriesOf = (part?: Part): Weighing[] =>
    log.map(({ at, weights }) => ({ at, bytes: part ? weights[part] : totalOf(weights) }));
  /** In bytes a step. At first, all that is alive may have leaked. */
  const pace = () => {
    const [before, last] = [{ at: 0, bytes: 0 }, ...seriesOf()].slice(-2) as [Weighing, Weighing];
    return (last.bytes - before.bytes) / (last.at - before.at);
  };
  const isEvenOver = (bytes: number, tolerance: number) => evenGrowth(seriesOf(), terms, tolerance) > bytes;
  const isPlain = () =>
    isEvenOver(work.steps >= 4 * start ? TOO_MUCH.inTheEnd : TOO_MUCH.atOnce, EVEN.roughly) ||
    (work.isWhole && isEvenOver(0, EVEN.strictly));
  const open = new Set(PARTS);
  const conclude = (): Growth => {
    const rates = byPart((part) => (open.has(part) ? lastingRate(seriesOf(part), termsOf(part)) : 0));
    // A memory that grows because of what is in it has not leaked twice.
    rates.external = Math.max(0, rates.external - rates.modules);
    // Few as they are, objects that grow along with something else are part of its leak.
    if (totalOf(rates) > 0) rates.objects ||= lastingRate(seriesOf('objects'), terms);
    return { rates, isEven: isEvenOver(0, EVEN.roughly) };
  };

  const isUnsure = (rounds: number) =>
    rounds < work.rounds ||
    (rounds === work.rounds && [...open].some((part) => hasPaused(seriesOf(part), termsOf(part))));
  for (let rounds = 0; open.size > 0 && isUnsure(rounds); rounds++) {
    const before = work.steps;
    for (const end = before + work.round; work.steps < end; ) {
      const safe = Math.max(1, Math.floor(LONGEST_RISE / Math.max(pace(), 1)));
      try {
        const goesOn = await work.run(Math.min(end - work.steps, safe));
        if (!goesOn) return log.length >= FEWEST_WEIGHINGS ? conclude() : NO_GROWTH;
        log.push({ at: work.steps, weights: await weigh() });
      } catch (error) {
        const isRushing = log.length > 1 && pace() * work.round > LONGEST_RISE;
        if (log.length < FEWEST_WEIGHINGS && !isRushing) throw error;
        return conclude();
      }
      if (isPlain()) return conclude();
    }
    const stepsLeft = Math.max(0, work.rounds - rounds - 1) * Math.max(work.round, work.steps - before);
    for (const part of open) {
      const [series, own] = [seriesOf(part), termsOf(part)];
      if (hasSettled(series, own) || isRuledOut(series, own, stepsLeft)) open.delete(part);
    }
  }
  return conclude();
}
