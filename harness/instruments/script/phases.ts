// What ran between two cuts, and sums of such stretches.
import { rollups, sum } from 'd3-array';
import { type Lost, lost } from '../../model/count-state.js';
import { addAmounts, amountsOf, fromPage, noAmounts } from './amounts.js';
import type { Coverage } from './coverage.js';
import { type Execution, executionsOf, reportsIn } from './executions.js';
import type { Scripts } from './loaded-scripts.js';
import type { Amounts } from './parts.js';
import type { Charge, Reading } from './protocol.js';
import type { Samples } from './sampled-calls.js';

const WORKER_LOST = lost(
  'a worker ended before its counts were read, as when it is ended in a long task, with its frame, or after more than 128 others',
);

/** The end of one of V8's periods. The first is that of start-up. */
export interface Cut {
  /** The steps since warm-up: measured frames, and then those of the later timers. */
  steps: number;
  readings: Reading[];
  /** Since the cut before. */
  charges: Charge[];
}

export interface Phase {
  executions: Execution[];
  builtIns: Amounts;
  charges: Charge[];
  samples: Samples[];
  /** Given for the measured frames, in each of which the first run of an operation costs more. */
  frames?: number;
  /** Why it did work that cannot be counted. */
  loss?: Lost;
}

/** `felt` are the threads that hold up frames. One worker goes by its seed. */
export type Threads = 'all' | 'felt' | 'main' | number;

export interface Recording {
  cuts: Cut[];
  /** The main one comes first. */
  threads: Coverage[];
  /** The seeds of the workers that hold up frames. */
  feltWorkers: number[];
  scripts: Scripts;
}

/** The periods from the one that ends with cut `first` to the one that ends with cut `last`. */
export function phaseOf(
  { cuts, threads, feltWorkers, scripts }: Recording,
  first: number,
  last = first,
  on: Threads = 'all',
): Phase {
  const isChosen = (seed: number | 'main' | undefined) =>
    on === 'all' || (on === 'felt' ? seed === 'main' || feltWorkers.includes(seed as number) : seed === on);
  const chosen = threads.filter(({ seed }, index) => isChosen(index === 0 ? 'main' : seed));
  const readingsAt = (cut: number) =>
    cuts[cut]?.readings.filter(({ workerSeed }) => isChosen(workerSeed ?? 'main')) ?? [];
  const [before, after] = [readingsAt(first - 1), readingsAt(last)];
  const slotsOf = (readings: Reading[]) =>
    after[0]?.slots.map((_, slot) => sum(readings, ({ slots }) => slots[slot])) ?? [];
  const lostIn = (readings: Reading[]) => sum(readings, ({ lostWorkers }) => lostWorkers);
  const periods = chosen.flatMap((thread) =>
    thread.periods.slice(first, last + 1).flatMap((period) => ({ thread, ...period })),
  );
  const reports = reportsIn(periods, scripts);
  return {
    executions: 'state' in reports ? [] : executionsOf(reports),
    builtIns: fromPage(slotsOf(after), slotsOf(before)),
    charges: cuts.slice(first, last + 1).flatMap(({ charges }) => charges),
    samples: periods.flatMap(({ thread, samples: profile }) =>
      profile ? { profile, hashes: new Map([...thread.scripts].map(([id, { hash }]) => [id, hash])) } : [],
    ),
    loss: 'state' in reports ? reports : lostIn(after) > lostIn(before) ? WORKER_LOST : undefined,
  };
}

/** What is left of a difference when less than this is rounding. */
const LEAST = 1e-9;
const atLeastZero = (amount: number) => (amount > LEAST ? amount : 0);

/** A weighted sum, in which nothing runs less than never. It has the first one's samples and frames. */
export function combine(terms: [phase: Phase, weight: number][]): Phase {
  const weighted = terms.flatMap(([{ executions }, weight]) => executions.map((execution) => ({ execution, weight })));
  const add = (same: typeof weighted): Execution => {
    const total = (pick: (each: Execution) => number | undefined) =>
      atLeastZero(sum(same, ({ execution, weight }) => (pick(execution) ?? 0) * weight));
    const { execution: first } = same[0] as (typeof same)[number];
    return {
      ...first,
      calls: total(({ calls }) => calls),
      runs: first.runs.map((_, at) => total(({ runs }) => runs[at])),
    };
  };
  const builtIns = terms.reduce(
    (total, [phase, weight]) =>
      addAmounts(
        total,
        amountsOf((part) => phase.builtIns[part] * weight),
      ),
    noAmounts(),
  );
  return {
    executions: rollups(weighted, add, ({ execution }) => execution.code).map(([, execution]) => execution),
    builtIns: amountsOf((part) => atLeastZero(builtIns[part])),
    charges: terms.flatMap(([{ charges }, weight]) =>
      charges.map((charge) => ({ ...charge, slots: charge.slots.map((amount) => amount * weight) })),
    ),
    samples: terms[0]?.[0].samples ?? [],
    frames: terms[0]?.[0].frames,
    loss: terms.find(([{ loss }]) => loss)?.[0].loss,
  };
}
