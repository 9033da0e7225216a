import type { AbstractElem, DeclIdent, FnElem } from 'wesl/core';
import type { Flow } from './flow.js';
import { childrenOf, type Module } from './module.js';

/**
 * Writes the needed part of a module back as WGSL. Names are numbered in the order met, so that generated shaders
 * that differ only in their names come out equal.
 */
export class Printer {
  /** The module-scope declarations that the text so far refers to. */
  readonly globals = new Set<DeclIdent>();
  readonly #names = new Map<DeclIdent, string>();

  constructor(
    readonly module: Module,
    readonly flow: Flow,
    readonly needed: ReadonlySet<DeclIdent>,
    /** Gives an expression that is true, and counts `elem` as run. */
    readonly counted: (elem: AbstractElem) => string,
  ) {}

  nameOf(declaration: DeclIdent): string {
    if (declaration.isGlobal) this.globals.add(declaration);
    // A pipeline sets an override by its name.
    if (declaration.declElem?.kind === 'override') return declaration.originalName;
    const name = this.#names.get(declaration) ?? `fg${this.#names.size}`;
    this.#names.set(declaration, name);
    return name;
  }

  /** Those of a call's arguments, or of a function's parameters, that stay. */
  kept<Item>(fn: FnElem, items: readonly Item[]): Item[] {
    return fn.params.flatMap(({ name }, index) => (this.needed.has(name.decl.ident) ? [items[index] as Item] : []));
  }

  list(elems: readonly AbstractElem[]): string {
    return elems.map((elem) => this.text(elem)).join(', ');
  }

  /** Anything that holds no block of statements. */
  text(elem: AbstractElem): string {
    if (elem.kind === 'synthetic') return elem.text;
    const [declaration, called] = [this.module.declarationOf(elem), this.module.functionOf(elem)];
    if (declaration) return this.nameOf(declaration);
    if (elem.kind === 'call-expression' && called) {
      return `${this.nameOf(called.name.ident)}(${this.list(this.kept(called, elem.arguments))})`;
    }
    if (elem.kind === 'binary-expression' && this.flow.isGuard(elem)) {
      const { left, operator, right } = elem;
      return `${this.text(left)} ${operator.value} (${this.counted(right)} && (${this.text(right)}))`;
    }
    let [text, at] = ['', elem.start];
    for (const child of childrenOf(elem)) {
      if (child.kind === 'synthetic') continue;
      text += this.module.source.slice(at, child.start) + this.text(child);
      at = child.end;
    }
    return text + this.module.source.slice(at, elem.end);
  }
}
