import type { RawDraws } from '../../resources/protocol.js';

export type Maker = Omit<RawDraws, 'draws'> & { key: string };

/** Counts draws by who made them. */
export class DrawTally {
  readonly #rows = new Map<string, RawDraws>();

  add({ key, ...maker }: Maker): void {
    const row = this.#rows.get(key) ?? { ...maker, draws: 0 };
    row.draws++;
    this.#rows.set(key, row);
  }

  rows(): RawDraws[] {
    return [...this.#rows.values()];
  }
}
