/** The name that a numbered series shares: `tree_12` and `tree_13` are both `tree_*`. */
export function seriesName(name: string): string {
  return name.replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+/gi, '*');
}
