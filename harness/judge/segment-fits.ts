/** Noise is taken to be at least 0.5%, so that a coarse clock's repeated readings prove no more than they should. */
const LEAST_VARIANCE = 0.005 ** 2;

function runningSums(values: number[], term: (value: number, index: number) => number): Float64Array {
  const sums = new Float64Array(values.length + 1);
  values.forEach((value, index) => {
    sums[index + 1] = (sums[index] ?? 0) + term(value, index);
  });
  return sums;
}

const between = (sums: Float64Array, from: number, to: number) => (sums[to] ?? 0) - (sums[from] ?? 0);

/** The squared error of least-squares fits to any stretch `[from, to)` of a series, each in constant time. */
export class Fits {
  private readonly sums: Float64Array;
  private readonly squares: Float64Array;
  private readonly moments: Float64Array;

  constructor(values: number[]) {
    this.sums = runningSums(values, (value) => value);
    this.squares = runningSums(values, (value) => value * value);
    this.moments = runningSums(values, (value, index) => value * index);
  }

  mean(from: number, to: number): number {
    return between(this.sums, from, to) / (to - from);
  }

  flatError(from: number, to: number): number {
    const sum = between(this.sums, from, to);
    return between(this.squares, from, to) - (sum * sum) / (to - from) + (to - from) * LEAST_VARIANCE;
  }

  /** Two levels, the second starting at `at`. */
  stepError(from: number, at: number, to: number): number {
    return this.flatError(from, at) + this.flatError(at, to);
  }

  /** A level that starts to move at `start`, and moves evenly until it settles at `end`. */
  rampError(from: number, start: number, end: number, to: number): number {
    // A regression on x, which is 0 before the ramp, counts 1, 2… along it, and stays at `height` after it.
    const height = end - start + 1;
    const settled = to - end - 1;
    const sumX = (height * (height + 1)) / 2 + settled * height;
    const sumXX = (height * (height + 1) * (2 * height + 1)) / 6 + settled * height * height;
    const sumXY =
      between(this.moments, start, end + 1) -
      (start - 1) * between(this.sums, start, end + 1) +
      height * between(this.sums, end + 1, to);
    const covariance = sumXY - sumX * this.mean(from, to);
    return this.flatError(from, to) - covariance ** 2 / (sumXX - (sumX * sumX) / (to - from));
  }
}
