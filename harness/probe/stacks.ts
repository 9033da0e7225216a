import type { RawTrace } from '../model/causes.js';

/** The part of V8's stack trace API that is used here. */
interface CallSite {
  getScriptNameOrSourceURL(): string | null | undefined;
  getLineNumber(): number | null;
  getColumnNumber(): number | null;
}
interface StackApi {
  stackTraceLimit: number;
  prepareStackTrace: unknown;
  captureStackTrace(target: object): void;
}

/** Deep enough to reach the user's code from inside a node build in a shadow pass. */
const DEPTH = 100;
const MOST_STACKS = 20_000;
const MOST_POSITIONS = 50_000;
const NOT_PAGE_SCRIPT = /^(framegate|pptr|wasm):|\.wasm$/;

const v8 = Error as unknown as StackApi;
const keepCallSites = (_: unknown, sites: CallSite[]) => sites;

/** Leaves the page's own stack trace settings as it found them. */
function callSites(): CallSite[] {
  const { stackTraceLimit, prepareStackTrace } = v8;
  v8.stackTraceLimit = DEPTH;
  v8.prepareStackTrace = keepCallSites;
  const holder: { stack?: CallSite[] } = {};
  v8.captureStackTrace(holder);
  const sites = holder.stack ?? [];
  v8.stackTraceLimit = stackTraceLimit;
  v8.prepareStackTrace = prepareStackTrace;
  return sites;
}

/** Gives each distinct stack a number. Stack 0 is the empty one. */
export class StackTable {
  readonly positions: RawTrace['positions'] = [];
  readonly stacks: RawTrace['stacks'] = [[]];
  truncated = false;
  private readonly stackIds = new Map([['', 0]]);
  private readonly positionIds = new Map<string, Map<number, number>>();

  capture(): number {
    const frames: number[] = [];
    for (const site of callSites()) {
      const id = this.positionOf(site);
      if (id !== undefined) frames.push(id);
    }
    const known = this.stackIds.get(frames.join());
    if (known !== undefined) return known;
    if (this.stacks.length >= MOST_STACKS) {
      // Recursion can make stacks without end. The innermost line is still worth having.
      this.truncated = true;
      frames.splice(1);
    }
    const key = frames.join();
    const id = this.stackIds.get(key) ?? this.stacks.push(frames) - 1;
    this.stackIds.set(key, id);
    return id;
  }

  private positionOf(site: CallSite): number | undefined {
    const url = site.getScriptNameOrSourceURL();
    if (!url || NOT_PAGE_SCRIPT.test(url)) return undefined;
    const line = site.getLineNumber() ?? 0;
    const column = site.getColumnNumber() ?? 0;
    const key = column * 2 ** 22 + line;
    const known = this.positionIds.get(url)?.get(key);
    if (known !== undefined) return known;
    if (this.positions.length >= MOST_POSITIONS) {
      this.truncated = true;
      return undefined;
    }
    const id = this.positions.push([url, line, column]) - 1;
    this.positionIds.set(url, (this.positionIds.get(url) ?? new Map<number, number>()).set(key, id));
    return id;
  }
}
