import type { SiteCause } from '../model/causes.js';
import type { Position } from '../model/position.js';
import type { Located, SourceResolver } from './source-maps.js';

/** Whether a position is in one of the page's scripts, and not in the harness's or the browser's. */
export const isServed = ([url]: Position) => /^(https?|blob):/.test(url);

const sourceLine = ({ file, line, text }: Located) => ({ file, line, text });

/** The innermost line of the page's on a stack and, if that is in a package, the nearest of the user's own. */
export async function linesOf(stack: Position[], sources: SourceResolver): Promise<Pick<SiteCause, 'at' | 'via'>> {
  const frames = await Promise.all(stack.filter(isServed).map((position) => sources.locate(...position)));
  const [at] = frames;
  const via = at?.inPackage ? frames.find(({ inPackage }) => !inPackage) : undefined;
  return { ...(at && { at: sourceLine(at) }), ...(via && { via: sourceLine(via) }) };
}
