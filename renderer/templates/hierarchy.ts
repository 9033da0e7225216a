import { refuse } from './template-error.js';

/** three walks a scene by recursion, so a far deeper chain would overflow the stack in every frame. */
export const MAX_DEPTH = 500;

/** Refuses a cycle or too deep a chain, in linear time. `parents` holds valid indices into the list `listName`. */
export function checkHierarchy(parents: readonly (number | null | undefined)[], listName: string): void {
  const depths = new Map<number, number>();
  for (const start of parents.keys()) {
    const chain = new Set<number>();
    let at: number | null | undefined = start;
    while (typeof at === 'number' && !depths.has(at)) {
      if (chain.has(at)) refuseCycle([...chain], at, listName);
      chain.add(at);
      at = parents[at];
    }
    let depth = depths.get(at ?? -1) ?? 0;
    for (const link of [...chain].reverse()) {
      depths.set(link, ++depth);
      if (depth > MAX_DEPTH)
        refuse(`${listName}[${link}]`, `is nested more than ${MAX_DEPTH} deep, which is the limit`);
    }
  }
}

function refuseCycle(chain: number[], first: number, listName: string): never {
  const cycle = chain.slice(chain.indexOf(first));
  const shown = cycle.length > 10 ? [...cycle.slice(0, 10), '…'] : cycle;
  return refuse(`${listName}[${first}]`, `is its own ancestor, in the cycle ${[...shown, first].join(' → ')}`);
}
