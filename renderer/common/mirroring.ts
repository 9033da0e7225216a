/** Whether a 4 × 4 transform has a negative determinant, which reverses the winding of every triangle. */
export function isMirrored(matrix: ArrayLike<number>): boolean {
  const { 0: a = 0, 1: b = 0, 2: c = 0, 4: d = 0, 5: e = 0, 6: f = 0, 8: g = 0, 9: h = 0, 10: i = 0 } = matrix;
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}
