import { bisectRight, greatest } from 'd3-array';
import type { Protocol } from 'puppeteer-core';
import { Lines } from '../../sources/lines.js';
import { parseScript, type Span } from './parse.js';
import type { ScriptFunction } from './script-function.js';
import { functionsOf } from './script-model.js';

export type Covered = Protocol.Profiler.FunctionCoverage;

const INITIALIZERS = /^<(instance_members|static)_initializer>$/;

const spanOf = ({ ranges: [range] }: Covered): Span => ({ start: range?.startOffset ?? 0, end: range?.endOffset ?? 0 });
export const hasRun = ({ ranges }: Covered) => ranges.some(({ count }) => count !== 0);

/** The functions that V8 knows of, and within which nothing has run. */
function idleSpans(covered: Covered[]): Span[] {
  const running = covered.filter(hasRun).map(spanOf);
  const ends = running.map(({ end }) => end).sort((a, b) => a - b);
  const spans = covered.filter((each) => !hasRun(each) && !INITIALIZERS.test(each.functionName)).map(spanOf);
  const idle: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const holdsWork = bisectRight(ends, span.end) > bisectRight(ends, span.start);
    if (!holdsWork && span.start < span.end && span.start >= (idle.at(-1)?.end ?? 0)) idle.push(span);
  }
  return idle;
}

export interface Model {
  functions: ScriptFunction[];
  /** The functions that were not parsed. */
  skipped: Span[];
  /** Whether the first edition could not have parsed it. */
  isBeyondFirstEdition: boolean;
}

/** Throws if the script does not parse. */
export function modelOf(source: string, isModule: boolean, covered: Covered[]): Model {
  const { program, skipped, isBeyondFirstEdition } = parseScript(source, isModule, idleSpans(covered));
  const bodies = new Set(skipped.map(({ body }) => body));
  const functions = functionsOf(program, source, (node) => bodies.has(Reflect.get(node, 'body').start));
  return { functions, skipped, isBeyondFirstEdition };
}

/** A script's text, and those of its functions that have run. */
export class ParsedScript {
  readonly source: string;
  readonly functions: ScriptFunction[];
  readonly isBeyondFirstEdition: boolean;
  readonly #skipped: Span[];
  readonly #skippedStarts: number[];
  readonly #byEnd = new Map<number, ScriptFunction[]>();
  readonly #initializers: ScriptFunction[];
  #lines: Lines | undefined;

  constructor(source: string, { functions, skipped, isBeyondFirstEdition }: Model) {
    this.source = source;
    this.functions = functions;
    this.isBeyondFirstEdition = isBeyondFirstEdition;
    this.#skipped = skipped;
    this.#skippedStarts = skipped.map(({ start }) => start);
    this.#initializers = this.functions.filter(({ kind }) => kind === 'fields' || kind === 'static');
    for (const each of this.functions.filter(({ kind }) => kind === 'function')) {
      this.#byEnd.set(each.end, [...(this.#byEnd.get(each.end) ?? []), each]);
    }
  }

  /** Whether everything that ran has been parsed. */
  covers(covered: Covered[]): boolean {
    return covered.filter(hasRun).every((each) => {
      const { end } = spanOf(each);
      const skipped = this.#skipped[bisectRight(this.#skippedStarts, end - 1) - 1];
      return !skipped || skipped.end < end || spanOf(each).start < skipped.start;
    });
  }

  /** The function that V8 means. `siblings` are all that it reported with it. */
  find(covered: Covered, siblings: Covered[]): ScriptFunction | undefined {
    const { start, end } = spanOf(covered);
    const initializer = INITIALIZERS.exec(covered.functionName)?.[1];
    if (initializer) {
      const kind = initializer === 'static' ? 'static' : 'fields';
      const around = this.#initializers.filter((each) => each.kind === kind && each.start <= start && end <= each.end);
      return greatest(around, (each) => each.start);
    }
    // `a => b => c` ends two functions at once, and V8 starts a method at its name.
    const found = this.#byEnd.get(end)?.find((each) => each.start >= start);
    const isWhole = start <= 0 && end >= this.source.length;
    const isScript = isWhole && (!found || found.start > 0 || (covered === siblings[0] && covered.functionName === ''));
    return isScript ? this.functions[0] : found;
  }

  get lines(): Lines {
    this.#lines ??= new Lines(this.source);
    return this.#lines;
  }
}
