import type { Matrix } from './frame.js';

/** One element of the cofactor matrix of the upper 3 × 3: the inverse transpose, times the determinant. */
function cofactor(matrix: Matrix, column: number, row: number): number {
  const [left, right, upper, lower] = [((column + 1) % 3) * 4, ((column + 2) % 3) * 4, (row + 1) % 3, (row + 2) % 3];
  return (
    (matrix[left + upper] ?? 0) * (matrix[right + lower] ?? 0) -
    (matrix[left + lower] ?? 0) * (matrix[right + upper] ?? 0)
  );
}

export function isMirrored(matrix: Matrix): boolean {
  let determinant = 0;
  for (let row = 0; row < 3; row++) determinant += (matrix[row] ?? 0) * cofactor(matrix, 0, row);
  return determinant < 0;
}

export const OBJECT_FLOATS = 28;

/** Writes the shader's `Object`. Normals are normalised there, so their matrix needs no division. */
export function writeObject(floats: Float32Array, index: number, transform: Matrix): void {
  const start = index * OBJECT_FLOATS;
  const sign = isMirrored(transform) ? -1 : 1;
  floats.set(transform, start);
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row < 3; row++) floats[start + 16 + column * 4 + row] = sign * cofactor(transform, column, row);
  }
  floats[start + 19] = sign;
}

/** Whether a list has this many finite numbers. */
export function isNumbers(list: ArrayLike<number> | undefined, length: number): boolean {
  return list?.length === length && Array.prototype.every.call(list, Number.isFinite);
}
