import { sum } from 'd3-array';
import type { Location } from '../harness/judge/leads.js';
import type { CallTree } from '../harness/model/result.js';
import { groupBy } from './digest.js';

/** A function on one path of callers. `value` includes what it calls, and `before` is the same in the base. */
export interface Call {
  name: string;
  site?: Location;
  value: number;
  before?: number;
  children: Call[];
}

/** Lines move between revisions, so a function is known by its name and file. */
const keyOf = ({ name, site }: Call) => `${name}\n${site?.file}`;

function nested({ nodes }: CallTree): Call | undefined {
  const unvisited = new Map(nodes.map((node) => [node.id, node]));
  const visit = (id: number): Call[] => {
    const node = unvisited.get(id);
    if (!node) return [];
    unvisited.delete(id);
    const { functionName, url, lineNumber } = node.callFrame;
    const children = (node.children ?? []).flatMap(visit).sort((a, b) => b.value - a.value);
    const value = node.hitCount + sum(children, (child) => child.value);
    const site = url && lineNumber >= 0 ? { file: url, line: lineNumber + 1 } : undefined;
    return value > 0 ? [{ name: functionName || '(anonymous)', site, value, children }] : [];
  };
  return nodes[0] && visit(nodes[0].id)[0];
}

/** Namesakes in one file, such as anonymous functions, are paired in the order of their lines. */
function setAgainst(head: Call, base: Call | undefined): void {
  head.before = base?.value ?? 0;
  const byLine = (calls: Call[] = []) => calls.toSorted((a, b) => (a.site?.line ?? 0) - (b.site?.line ?? 0));
  const earlier = groupBy(byLine(base?.children), keyOf);
  for (const child of byLine(head.children)) setAgainst(child, earlier.get(keyOf(child))?.shift());
}

/** The head's calls, largest first, each with the base's work on the same path. Undefined when nothing ran. */
export function callsOf(head: CallTree, base: CallTree | undefined): Call | undefined {
  const root = nested(head);
  if (root && base) setAgainst(root, nested(base));
  return root && { ...root, name: 'One frame' };
}
