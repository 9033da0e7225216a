/**
 * Everything reachable from `roots`, each item after its dependencies. `onLoop` gets a loop's members, with the first
 * repeated at the end. It keeps its own stack, since a graph may be deeper than the call stack.
 */
export function dependencyOrder<Item>(
  roots: Iterable<Item>,
  dependenciesOf: (item: Item) => Iterable<Item>,
  onLoop?: (loop: Item[]) => never,
): Item[] {
  const done = new Set<Item>();
  const open = new Set<Item>();
  const stack: { item: Item; rest: Iterator<Item> }[] = [];
  const enter = (item: Item) => {
    if (open.has(item)) onLoop?.([...[...open].slice([...open].indexOf(item)), item]);
    if (open.has(item) || done.has(item)) return;
    open.add(item);
    stack.push({ item, rest: dependenciesOf(item)[Symbol.iterator]() });
  };
  for (const root of roots) {
    enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.rest.next();
      if (next.done) {
        stack.pop();
        open.delete(top.item);
        done.add(top.item);
      } else enter(next.value);
    }
  }
  return [...done];
}
