import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "x"?` for a near miss; otherwise the choices, when they are few. */
export function suggest(given: string, choices: readonly string[]): string {
  if (choices.length === 0) return '';
  const nearest = choices.find((choice) => choice.toLowerCase() === given.toLowerCase()) ?? closest(given, choices);
  const isNear = distance(given.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, given.length / 3);
  if (isNear) return ` Did you mean "${nearest}"?`;
  return choices.length <= 20 ? ` Use one of: ${choices.join(', ')}.` : '';
}
