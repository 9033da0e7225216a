import type { Position } from '../../model/position.js';
import { type CallSite, callSites } from './call-sites.js';

/** Deep enough to reach the user's code from inside a node build in a shadow pass. */
const DEPTH = 100;
const MOST_STACKS = 20_000;
const MOST_POSITIONS = 50_000;
const isPageScript = (url: string) =>
  !url.endsWith('.wasm') && !['framegate:', 'pptr:', 'wasm:'].some((scheme) => url.startsWith(scheme));

/** The stacks that begin with the same innermost frames. */
interface Branch {
  /** The stack that ends here. */
  id?: number;
  callers: Map<number, Branch>;
}

/** Gives each distinct stack a number. Stack 0 is the empty one. */
export class StackTable {
  readonly positions: Position[] = [];
  readonly stacks: number[][] = [[]];
  truncated = false;
  private readonly root: Branch = { id: 0, callers: new Map() };
  /** By script, and by line and column. Null for a script that is not the page's. */
  private readonly positionIds = new Map<string, Map<number, number> | null>();

  capture(): number {
    const frames: number[] = [];
    for (const site of callSites(this.capture, DEPTH)) {
      const id = this.positionOf(site);
      if (id !== undefined) frames.push(id);
    }
    return this.find(frames) ?? this.add(frames);
  }

  /** A stack of one position that is in no script, and that Node knows how to read. */
  standIn(url: string): number {
    return this.add([this.positions.push([url, 1, 1]) - 1]);
  }

  positionsOf(stack: number): Position[] {
    return (this.stacks[stack] ?? []).map((id) => this.positions[id] as Position);
  }

  private find(frames: number[]): number | undefined {
    let branch: Branch | undefined = this.root;
    for (const frame of frames) branch = branch?.callers.get(frame);
    return branch?.id;
  }

  private add(frames: number[]): number {
    if (this.stacks.length >= MOST_STACKS) {
      // Recursion can make stacks without end. The innermost line is still worth having.
      this.truncated = true;
      frames.splice(1);
    }
    let branch = this.root;
    for (const frame of frames) {
      const next = branch.callers.get(frame) ?? { callers: new Map() };
      branch.callers.set(frame, next);
      branch = next;
    }
    branch.id ??= this.stacks.push(frames) - 1;
    return branch.id;
  }

  private positionOf(site: CallSite): number | undefined {
    const url = site.getScriptNameOrSourceURL();
    if (!url) return undefined;
    let ids = this.positionIds.get(url);
    if (ids === undefined) {
      ids = isPageScript(url) ? new Map() : null;
      this.positionIds.set(url, ids);
    }
    if (!ids) return undefined;
    const line = site.getLineNumber() ?? 0;
    const column = site.getColumnNumber() ?? 0;
    const key = column * 2 ** 22 + line;
    const known = ids.get(key);
    if (known !== undefined) return known;
    if (this.positions.length >= MOST_POSITIONS) {
      this.truncated = true;
      return undefined;
    }
    const id = this.positions.push([url, line, column]) - 1;
    ids.set(key, id);
    return id;
  }
}
