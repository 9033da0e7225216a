import type { Matrix } from './frame.js';

/** Whether the determinant is negative, which turns triangles inside out. */
export function isMirrored(matrix: Matrix): boolean {
  const at = (column: number, row: number) => matrix[column * 4 + (row % 3)] ?? 0;
  const term = (row: number) => at(0, row) * (at(1, row + 1) * at(2, row + 2) - at(1, row + 2) * at(2, row + 1));
  return term(0) + term(1) + term(2) < 0;
}

/** Whether a list has this many finite numbers. */
export function isNumbers(list: ArrayLike<number> | undefined, length: number): boolean {
  return list?.length === length && Array.prototype.every.call(list, Number.isFinite);
}
