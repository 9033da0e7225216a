import { plainLine } from './wording.js';

export const entity = (character: string) => `&#${character.codePointAt(0)};`;

/** Text for an element or a quoted attribute of XML or HTML. XML forbids control characters even as entities. */
export function escapeMarkup(text: string): string {
  return text
    .split('\n')
    .map(plainLine)
    .join('\n')
    .replace(/[&<>"'\n]/g, entity);
}
