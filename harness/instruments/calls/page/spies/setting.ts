/** A piece of fixed-function state: up to four numbers in each of its lanes (stencil faces, or draw buffers). */
export class Setting {
  readonly values: Float64Array;
  private readonly lanes: number;

  constructor(initial: readonly number[], lanes = 1) {
    this.lanes = lanes;
    this.values = new Float64Array(4 * lanes);
    for (let lane = 0; lane < lanes; lane++) this.values.set(initial, 4 * lane);
  }

  /** Sets every lane, and says whether that changed anything. */
  set(a: number, b = 0, c = 0, d = 0): boolean {
    let changed = false;
    for (let lane = 0; lane < this.lanes; lane++) changed = this.setLane(lane, a, b, c, d) || changed;
    return changed;
  }

  setLane(lane: number, a: number, b = 0, c = 0, d = 0): boolean {
    const { values } = this;
    const at = 4 * lane;
    if (values[at] === a && values[at + 1] === b && values[at + 2] === c && values[at + 3] === d) return false;
    values[at] = a;
    values[at + 1] = b;
    values[at + 2] = c;
    values[at + 3] = d;
    return true;
  }
}
