/** Bad input to the material system. The message names the place, and whatever was loaded before is untouched. */
export class MaterialError extends Error {
  override name = 'MaterialError';
}

export function quoted(names: Iterable<string>): string {
  return [...names].map((name) => JSON.stringify(name)).join(', ') || 'none';
}
