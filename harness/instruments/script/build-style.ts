import { greatest } from 'd3-array';
import type { Execution } from './executions.js';

/** In less code than this, the syntax that is used says more about its author than about a bundler. */
const SMALLEST_BUNDLE = 50_000;
const SAMPLE = 1_000_000;

/** How the largest script seems to have been built, such as "minified ES2020+". */
export function buildStyleOf(executions: Execution[]): string | undefined {
  const sources = executions.map(({ script }) => script.parsed.source);
  const code = greatest(sources, ({ length }) => length)?.slice(0, SAMPLE) ?? '';
  if (code.length < SMALLEST_BUNDLE) return undefined;
  const count = (pattern: RegExp) => code.match(pattern)?.length ?? 0;
  const layout = count(/\w=\w/g) > count(/\w = \w/g) ? 'minified' : 'unminified';
  if (count(/[\w)\]]\?\.[a-z(]/gi) > 0) return `${layout} ES2020+`;
  return `${layout} ${count(/\) ?=> ?\{|\bclass[\w$ ]*\{/g) > 0 ? 'ES2015+' : 'ES5'}`;
}
