// From the stretches between cuts to a mean frame, and to single frames.
import { greatest, range } from 'd3-array';
import { byPeriod, laterWork } from '../../model/timer-log.js';
import { addAmounts, amountsOf, nanosecondsOf } from './amounts.js';
import { isUneven } from './cut-schedule.js';
import type { Amounts } from './parts.js';
import { combine, type Phase, phaseOf, type Threads } from './phases.js';
import type { Artifact } from './recorder.js';
import { totalOf } from './step-amounts.js';

export const amountsIn = (phase: Phase, { sizes }: Artifact): Amounts =>
  addAmounts(totalOf(phase, sizes), phase.builtIns);

/** What followed start-up, from cut to cut. */
export class Stretches {
  readonly #artifact: Artifact;
  readonly #known = new Map<Threads, { phase: Phase; amounts: Amounts; nanoseconds: number; steps: number }[]>();
  /** Whether each is one step. */
  readonly #areSteps: boolean;

  constructor(artifact: Artifact) {
    this.#artifact = artifact;
    this.#areSteps = artifact.cuts.every(({ steps }, index) => steps === index);
  }

  /** Whether the page must be loaded again to tell its frames apart. */
  get needsEachStep(): boolean {
    const { end, timers } = this.#artifact;
    const on = Object.keys(timers?.periods ?? {}).length > 0 ? 'all' : 'felt';
    return !this.#areSteps && isUneven(this.#on(on).slice(0, end), this.#on(on)[end], timers);
  }

  /** The measured frames, with each periodic timer as often as its period has it. */
  measured(on: Threads): Phase {
    const { frame, frames, end, timers } = this.#artifact;
    const whole = on === 'all' ? frame : { ...phaseOf(this.#artifact, 1, end, on), frames };
    const steps = timers && this.#areSteps ? this.#on(on) : [];
    const weights = timers && byPeriod(timers)(steps.map(({ nanoseconds }) => nanoseconds));
    if (!weights) return whole;
    const terms = steps.map(({ phase }, step): [Phase, number] => [phase, (weights[step] ?? 0) * frames]);
    return combine([[whole, 1], ...terms.filter(([, weight]) => weight !== 0)]);
  }

  /** The work that holds up each frame, and what the worst did beyond the usual. Undefined where none stands out. */
  single(): { frames: Map<number, Amounts>; usual: Amounts; hitch: Phase } | undefined {
    if (!this.#areSteps) return undefined;
    const { frames, timers } = this.#artifact;
    const steps = this.#on('felt');
    const at = (step: number) => steps[step] as (typeof steps)[number];
    const usual = range(frames).sort((a, b) => at(a).nanoseconds - at(b).nanoseconds)[(frames - 1) >> 1] as number;
    const all = [...range(frames).map((step) => ({ step, control: usual })), ...(timers ? laterWork(timers) : [])];
    const excesses = all.map(({ step, control }) => {
      const level = control === undefined ? undefined : at(control);
      const excess = amountsOf((part) => at(step).amounts[part] - (level?.amounts[part] ?? 0));
      return { step, level, excess };
    });
    const { step, level } = greatest(excesses, ({ excess }) => nanosecondsOf(excess)) as (typeof excesses)[number];
    return {
      frames: new Map(excesses.map(({ step, excess }) => [step, addAmounts(excess, at(usual).amounts)])),
      usual: at(usual).amounts,
      hitch: level
        ? combine([
            [at(step).phase, 1],
            [level.phase, -1],
          ])
        : at(step).phase,
    };
  }

  #on(asked: Threads) {
    const { cuts, threads } = this.#artifact;
    const on = threads.length > 1 ? asked : 'all';
    const stretches =
      this.#known.get(on) ??
      cuts.slice(1).map(({ steps }, index) => {
        const phase = phaseOf(this.#artifact, index + 1, index + 1, on);
        const amounts = amountsIn(phase, this.#artifact);
        return { phase, amounts, nanoseconds: nanosecondsOf(amounts), steps: steps - (cuts[index]?.steps ?? 0) };
      });
    this.#known.set(on, stretches);
    return stretches;
  }
}
