import type { PlannedCase } from '../../model/planned-case.js';
import type { Site } from '../../model/site.js';
import { CaseCounter, type Equipment } from '../../pipeline/case-counter.js';
import type { Plan } from '../../pipeline/plan.js';
import type { Target } from '../../targets/project.js';
import type { Absence, Counterpart } from './counterparts.js';

/** One case on both sides, or on the head with the reason why the base lacks it. */
export type Match = { head: CaseCounter } & (
  | { base: CaseCounter; isEdited: boolean; absence?: undefined }
  | { base?: undefined; absence: Absence }
);

/** Serves from the other side the target that `site` serves from the head. */
export type Opener = (target: Target, site: Site) => Promise<Counterpart>;

/** The other sides' sites, each opened once and closed together. */
export class CasePairer {
  readonly #opened: Site[] = [];

  constructor(
    private readonly equipment: Equipment,
    private readonly plan: Plan,
  ) {}

  /** Pairs each of the plan's `cases` with the same case served by `open`. */
  async match(cases: readonly PlannedCase[], open: Opener): Promise<Match[]> {
    const counterparts = new Map<Site, Counterpart>();
    const needed = [...this.plan.targets].filter(([site]) => cases.some((each) => each.site === site));
    await Promise.all(
      needed.map(async ([site, target]) => {
        const counterpart = await open(target, site);
        counterparts.set(site, counterpart);
        if ('site' in counterpart) this.#opened.push(counterpart.site);
      }),
    );
    return cases.map((planned) => {
      const head = new CaseCounter(this.equipment, planned);
      const other = counterparts.get(planned.site) as Counterpart;
      if (!('site' in other)) return { head, absence: other };
      const base = new CaseCounter(this.equipment, { ...planned, ...other.own, site: other.site });
      return { head, base, isEdited: other.isEdited };
    });
  }

  close(): void {
    for (const site of this.#opened) site.close();
    this.plan.close();
  }
}

/** Why a match has no measurement of its base, once that has been counted. */
export function absenceOf(match: Match, baseLabel: string): Absence | undefined {
  if (!match.base) return match.absence;
  const { error } = match.base;
  if (error === undefined) return undefined;
  return { kind: match.isEdited ? 'added' : 'fault', reason: `In ${baseLabel}: ${error}` };
}
