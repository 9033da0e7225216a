import type { Edge, Snapshot } from './snapshot.js';

/** V8's other roots are caches, tables and the stack. */
const ROOTS = /GC roots|Global handles|^C\+\+/;
const DEVTOOLS = /DevTools|[iI]nspector/;
/** What Blink keeps by itself: its layout and style, and the timings that it buffers, some only on a busy machine. */
const BLINKS_OWN =
  /^blink::.*(Layout|Fragment|Style(?!Sheet)|Inspector|DevTools|Probe)|^(Performance(?!Mark$|Measure$|Observer$)\w+|LayoutShift|LargestContentfulPaint|InteractionContentfulPaint)$/;
/** The parts of V8's own objects that hold a page's data. Its other internals, and Blink's, weigh nothing. */
const STORAGE = /^system \/ (JSArrayBufferData|PropertyArray|ExternalStringData|Ordered\w+)/;
const INTERNAL = /^(system \/|InternalNode)|^[^<]*::/;
const WEAK_MAP_PAIR = /part of key \(.* @(\d+)\) -> value .* pair in WeakMap \(table @(\d+)\)$/s;
/** Where the probe holds what is the page's: the fields of `Clock` and `ScenarioHost`. */
const HELD_FOR_PAGE = new Set(['#timers', '#frameCallbacks', '#scene', '#scenario']);

/** The probe's functions, the instances of its classes, and its scopes. */
function findProbe(snapshot: Snapshot): Set<number> {
  const scripts = snapshot.scripts();
  const probeScripts = new Set<number | undefined>();
  for (const [node, script] of scripts) {
    if (snapshot.name(node) === 'Driver' && snapshot.follow(node, '#setupStart') !== undefined)
      probeScripts.add(script);
  }
  const probe = new Set<number>();
  for (const [node, script] of scripts) {
    if (!probeScripts.has(script)) continue;
    probe.add(node);
    let scope = snapshot.type(node) === 'closure' ? snapshot.follow(node, 'context') : undefined;
    for (; scope !== undefined && !probe.has(scope); scope = snapshot.follow(scope, 'previous')) {
      if (snapshot.name(scope).startsWith('system / Context')) probe.add(scope);
      else break;
    }
  }
  return probe;
}

/** What the page keeps alive in one heap: all that can be reached without the harness, the debugger or compiled code. */
export class PageObjects {
  readonly snapshot: Snapshot;
  /** Nearest to a root first. */
  readonly nodes: number[] = [];
  /** For each node, the one before it on a shortest path from a root. It is -1 for those that are not the page's. */
  readonly holders: Int32Array;
  readonly #probe: Set<number>;
  /** The entries of weak maps of which only the key, or only the map, has been reached. */
  readonly #halfReached = new Map<string, number>();

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.holders = new Int32Array(snapshot.length).fill(-1);
    this.#probe = findProbe(snapshot);
    this.#reach(0, 0);
    for (const node of this.#probe) {
      if (snapshot.type(node) !== 'object' || snapshot.name(node).startsWith('system /')) continue;
      for (const { name, to } of snapshot.edges(node)) if (HELD_FOR_PAGE.has(name)) this.#reach(to, 0);
    }
    for (const node of this.nodes) for (const edge of snapshot.edges(node)) this.#follow(node, edge);
  }

  /** Whether a node is a part of its holder, such as the elements of an array. */
  isStorage(node: number): boolean {
    return this.snapshot.type(node) === 'array' || (this.isInternal(node) && STORAGE.test(this.snapshot.name(node)));
  }

  isInternal(node: number): boolean {
    const type = this.snapshot.type(node);
    return type === 'hidden' || type === 'synthetic' || (type === 'native' && INTERNAL.test(this.snapshot.name(node)));
  }

  holderOf(node: number): number {
    return this.holders[node] ?? 0;
  }

  /** The object that a node is, or is the storage of. */
  ownerOf(node: number): number {
    return this.isStorage(node) ? this.ownerOf(this.holderOf(node)) : node;
  }

  bytesOf(node: number): number {
    return this.isInternal(this.ownerOf(node)) ? 0 : this.snapshot.size(node);
  }

  /** The class of a node, or of the object whose storage it is. It has no spaces. */
  classOf(node: number): string {
    const owner = this.ownerOf(node);
    const [type, name] = [this.snapshot.type(owner), this.snapshot.name(owner)];
    if (type === 'closure') return 'function';
    if (type !== 'object' && type !== 'native') return type.replace(/.* /, '');
    if (name.startsWith('system / Context')) return 'closure';
    const [word = ''] = name.replace(/^Detached /, '').split(' ', 1);
    if (word.startsWith('<')) return word.replace(/>?$/, '>');
    // esbuild puts an underscore before the name of a class that refers to itself.
    return /^[{]|^$/.test(word) ? 'Object' : word.replace(/^_(?=[A-Z]\w\w)/, '');
  }

  #follow(from: number, { type, name, to }: Edge): void {
    const { snapshot } = this;
    if (type === 'weak' || this.holders[to] !== -1) return;
    if (snapshot.type(from) === 'synthetic' && DEVTOOLS.test(name)) return;
    const pair = type === 'internal' && name.endsWith(')') ? WEAK_MAP_PAIR.exec(name) : null;
    if (pair) {
      const entry = `${pair[1]} ${pair[2]}`;
      const other = this.#halfReached.get(entry);
      if (other === undefined) this.#halfReached.set(entry, from);
      else this.#reach(to, snapshot.id(from) === Number(pair[1]) ? from : other);
    } else if (name === 'callback' && this.#probe.has(to)) {
      // The clock wraps a timer's callback, with its arguments, in a function of its own.
      const scope = snapshot.follow(to, 'context');
      for (const edge of scope === undefined ? [] : snapshot.edges(scope)) {
        if (edge.type === 'context' && ['callback', 'args'].includes(edge.name)) this.#reach(edge.to, from);
      }
    } else {
      this.#reach(to, from);
    }
  }

  #reach(node: number, holder: number): void {
    const { snapshot } = this;
    const type = snapshot.type(node);
    if (this.holders[node] !== -1 || this.#probe.has(node) || type === 'code' || type === 'object shape') return;
    if (type === 'synthetic' && node !== 0 && !ROOTS.test(snapshot.name(node))) return;
    if (type === 'native' && BLINKS_OWN.test(snapshot.name(node))) return;
    this.holders[node] = holder;
    this.nodes.push(node);
  }
}
