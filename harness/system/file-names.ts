import { createHash } from 'node:crypto';

const UNSAFE = /[^\p{L}\p{N}_.@=+ -]|^[. -]|[. ]$|^[cpanl](?=(on|rn|ux|ul|om\d|pt\d)(\.|$))/giu;
const MAX_BYTES = 150;

/** A name for `name`'s file that is valid on every system, stays in its folder, and is no other name's. */
export function fileNameFor(name: string): string {
  const escaped = name
    .normalize()
    .replace(UNSAFE, (character) => Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'));
  if (Buffer.byteLength(escaped) <= MAX_BYTES) return `${escaped}.json`;
  return `${[...escaped].slice(0, 30).join('')}~${createHash('sha256').update(name).digest('hex').slice(0, 16)}.json`;
}

/** Equal for two names that a disk which ignores case takes for one. Lower case alone would keep "ς" from "σ". */
export const foldCase = (name: string) => name.normalize().toLowerCase().toUpperCase();
