import { type MathOp, present } from './ir.js';

type Vector = readonly number[];

interface MathRow {
  /** The result for constant operands, all of one width. */
  fold(operands: readonly Vector[]): Vector;
  wgsl(operands: readonly string[], type: string): string;
}

/** `pow` is undefined in WGSL for a base that is not positive, so the base is raised to this. */
const SMALLEST_BASE = Math.fround(1e-6);

const each =
  (compute: (...components: number[]) => number): MathRow['fold'] =>
  (operands) =>
    present(operands[0]).map((_, index) => compute(...operands.map((operand) => present(operand[index]))));
const call = (name: string) => (operands: readonly string[]) => `${name}(${operands.join(', ')})`;
const infix = (sign: string) => (operands: readonly string[]) => operands.join(` ${sign} `);
const products = each((a, b) => a * b);

/** What each arithmetic operation means on the CPU and on the GPU, side by side so that the two stay alike. */
export const MATH: Record<MathOp, MathRow> = {
  abs: { fold: each(Math.abs), wgsl: call('abs') },
  fract: { fold: each((a) => a - Math.floor(a)), wgsl: call('fract') },
  saturate: { fold: each((a) => Math.min(Math.max(a, 0), 1)), wgsl: call('saturate') },
  sin: { fold: each(Math.sin), wgsl: call('sin') },
  normalize: { fold: ([a = []]) => a.map((component) => component / Math.hypot(...a)), wgsl: call('normalize') },
  add: { fold: each((a, b) => a + b), wgsl: infix('+') },
  subtract: { fold: each((a, b) => a - b), wgsl: infix('-') },
  multiply: { fold: products, wgsl: infix('*') },
  divide: { fold: each((a, b) => a / b), wgsl: infix('/') },
  min: { fold: each(Math.min), wgsl: call('min') },
  max: { fold: each(Math.max), wgsl: call('max') },
  power: {
    fold: each((a, b) => Math.max(a, SMALLEST_BASE) ** b),
    wgsl: ([a, b], type) => `pow(max(${a}, ${type}(1e-6)), ${b})`,
  },
  dot: { fold: (operands) => [products(operands).reduce((sum, product) => sum + product)], wgsl: call('dot') },
  lerp: { fold: each((a, b, t) => a * (1 - t) + b * t), wgsl: call('mix') },
};
