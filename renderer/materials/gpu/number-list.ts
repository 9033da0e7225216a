/** Whether a list has this many finite numbers. */
export function isNumbers(list: ArrayLike<number> | undefined, length: number): boolean {
  return list?.length === length && Array.prototype.every.call(list, Number.isFinite);
}
