// WebAssembly memories: their sizes, what is in use inside them, and the lines whose calls left it there.
import { after } from '../../../page/hooks/patch.js';
import { type Controls, REASON } from '../../../page/webassembly/additions.js';
import { type Made, watchModules } from '../../../page/webassembly/index.js';
import { Allocator, type Blocks } from './allocators.js';
import type { Grown, Kind, Ledger } from './ledger.js';
import { onNew } from './makers.js';

const { Memory } = WebAssembly;
const MEMORY: Kind<WebAssembly.Memory> = {
  part: 'external',
  className: 'WebAssembly.Memory',
  bytesOf: ({ buffer }) => buffer.byteLength,
};
/** Noted only to be found again. */
const SWITCH: Kind<Controls['watched']> = { part: 'modules', className: '', bytesOf: () => 0 };
/** Go's, TinyGo's and AssemblyScript's. Until their collectors run, their garbage would pass for a leak. */
const COLLECTORS_EXPORTS = ['getsp', 'go_scheduler', '__collect'];
/** Calls are followed until this many blocks have been looked at. Taking a stack is worth some thousands. */
const EFFORT = { inAll: 5e7, ofAStack: 4000 };

/** What has been left in one memory while a leak is named. */
interface Trail {
  blocks: Blocks;
  /** By address, the bytes that each stack has added to a block. */
  makers: Map<number, Map<number, number>>;
}

/** Puts what is new in `blocks` down to `stack`, and forgets what has been freed. */
function follow(trail: Trail, blocks: Blocks, stack: number | undefined): void {
  const { blocks: before, makers } = trail;
  let old = 0;
  for (let at = 0; at < blocks.length; at += 2) {
    const address = blocks[at] as number;
    for (; old < before.length && (before[old] as number) < address; old += 2) makers.delete(before[old] as number);
    const isKnown = before[old] === address;
    const added = (blocks[at + 1] as number) - (isKnown ? (before[old + 1] as number) : 0);
    if (isKnown) old += 2;
    if (added < 0) makers.delete(address);
    if (added <= 0 || stack === undefined) continue;
    const shares = makers.get(address) ?? new Map<number, number>();
    makers.set(address, shares.set(stack, (shares.get(stack) ?? 0) + added));
  }
  for (; old < before.length; old += 2) makers.delete(before[old] as number);
  trail.blocks = blocks;
}

export class Modules {
  readonly #ledger: Ledger;
  readonly #insides = new WeakMap<WebAssembly.Memory, { allocator: Allocator; bytes: number }>();
  readonly #collected = new WeakSet<WebAssembly.Memory>();
  #trails = new WeakMap<WebAssembly.Memory, Trail>();
  #hasInstance = false;
  /** The script that has called a module last. */
  #caller: number | undefined;
  #effort = 0;

  constructor(ledger: Ledger, { causes }: { causes: boolean }) {
    this.#ledger = ledger;
    onNew(ledger, 'WebAssembly.Memory', (made, stack) => ledger.add(made as WebAssembly.Memory, MEMORY, stack));
    // One that grows from within is named where it was made.
    after('WebAssembly.Memory.prototype', 'grow', (memory: WebAssembly.Memory) => ledger.add(memory, MEMORY));
    watchModules({
      needs: causes ? 'traces' : undefined,
      instantiating: () => {
        const stack = ledger.origin();
        return (made) => this.#adopt(made, stack, causes);
      },
    });
  }

  /** The bytes in use inside the memories. */
  weigh(): number {
    let total = 0;
    for (const memory of this.#memories()) {
      const inside = this.#insideOf(memory);
      const blocks = inside.allocator.blocks(memory.buffer);
      if (blocks) inside.bytes = blocks.reduce((bytes, each, index) => bytes + (index % 2) * each, 0);
      total += inside.bytes;
    }
    return total;
  }

  watch(): void {
    [this.#trails, this.#caller, this.#effort] = [new WeakMap(), undefined, 0];
    this.#look(false);
    this.#switch(1);
  }

  /** What calls since `watch` have left in use. It ends the watch. */
  growth(): Grown[] {
    this.#look(false);
    this.#switch(0);
    const makers = this.#memories().flatMap((memory) => [...(this.#trails.get(memory)?.makers.values() ?? [])]);
    this.#trails = new WeakMap();
    const name = { part: 'modules', className: 'WebAssembly allocations', path: '' } as const;
    return makers.flatMap((shares) => [...shares].map(([stack, bytes]) => ({ ...name, stack, bytes })));
  }

  #adopt({ exports, controls, onHook }: Made, stack: number, isTraced: boolean): void {
    this.#hasInstance = true;
    for (const memory of Object.values(exports)) {
      if (!(memory instanceof Memory)) continue;
      if (COLLECTORS_EXPORTS.some((name) => name in exports)) this.#collected.add(memory);
      // The threads of a module have their memory from the window, which weighs it.
      const isBorrowed = typeof document === 'undefined' && !(memory.buffer instanceof ArrayBuffer);
      if (!isBorrowed) this.#ledger.add(memory, MEMORY, this.#ledger.stackOf(memory, MEMORY) || stack);
    }
    if (!controls || !isTraced) return;
    this.#ledger.add(controls.watched, SWITCH);
    onHook((reason) => reason === REASON.entry && this.#enter());
  }

  /** Script has called a module, so what has changed since is the last caller's doing. */
  #enter(): void {
    if (this.#effort > EFFORT.inAll) return;
    this.#look(true);
    this.#effort += EFFORT.ofAStack;
    this.#caller = this.#effort > EFFORT.inAll ? undefined : this.#ledger.here();
    if (this.#caller === undefined) this.#switch(0);
  }

  #look(isQuick: boolean): void {
    for (const memory of this.#memories()) {
      const blocks = this.#insideOf(memory).allocator.blocks(memory.buffer, isQuick);
      if (!blocks) continue;
      const trail = this.#trails.get(memory) ?? { blocks, makers: new Map() };
      this.#trails.set(memory, trail);
      this.#effort += blocks.length / 2;
      follow(trail, blocks, this.#caller);
    }
  }

  #switch(value: 0 | 1): void {
    for (const watched of this.#ledger.things(SWITCH)) watched.value = value;
  }

  /** Without an instance, a memory is only a buffer that script fills. */
  #memories(): WebAssembly.Memory[] {
    return this.#hasInstance ? [...this.#ledger.things(MEMORY)].filter((each) => !this.#collected.has(each)) : [];
  }

  #insideOf(memory: WebAssembly.Memory) {
    const inside = this.#insides.get(memory) ?? { allocator: new Allocator(), bytes: 0 };
    this.#insides.set(memory, inside);
    return inside;
  }
}
