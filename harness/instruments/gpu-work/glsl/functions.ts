import type { FunctionNode, FunctionPrototypeNode } from '@shaderfrog/glsl-parser/ast/index.js';
import { generate } from '@shaderfrog/glsl-parser/index.js';
import { costOf, type Operations, type Weights } from '../model/weights.js';
import { rewriteStatements, type StatementHost } from './statements.js';
import { Scope } from './types.js';
import { counterOf } from './wrapper.js';

/** One overload. Its index among the shader's is that of its counter. */
export interface Overload {
  index: number;
  name: string;
  parameters: string[];
  result: string;
  /** The cost of its own code, if each part ran once. */
  cost: number;
  branches: boolean;
  calls: { callee: Overload; isInLoop: boolean }[];
}

export interface Reached {
  name: string;
  overloads: Overload[];
  /** The nearest function whose loop leads to it. */
  loop: string | undefined;
}

/** The functions of one shader. */
export class Functions {
  readonly all: Overload[] = [];
  readonly #globals: Scope;

  constructor(globals: Scope) {
    this.#globals = globals;
  }

  /** Gives the overload that a prototype names, and a scope that holds its parameters. */
  declare({ header, parameters: given }: FunctionPrototypeNode): [Overload, Scope] {
    const scope = new Scope(this.#globals);
    const types = (given ?? []).map(({ specifier, identifier, quantifier }) => {
      const type = scope.typeOf(specifier, quantifier);
      if (identifier) scope.declare(identifier.identifier, type);
      return type;
    });
    const parameters = types.filter((type) => type !== 'void');
    const name = header.name.identifier;
    const known = this.all.find((each) => each.name === name && `${each.parameters}` === `${parameters}`);
    if (known) return [known, scope];
    const result = scope.typeOf(header.returnType.specifier);
    const overload = { index: this.all.length, name, parameters, result, cost: 0, branches: false, calls: [] };
    this.all.push(overload);
    return [overload, scope];
  }

  /** The function's text with counters in it. `entry` is the cost of reaching its first statement. */
  rewrite(node: FunctionNode, entry: Operations, weights: Weights, discarding: StatementHost['discarding']): string {
    const [overload, scope] = this.declare(node.prototype);
    const host: StatementHost = {
      scope,
      discarding,
      branches() {
        overload.branches = true;
      },
      call: (name, types, isInLoop = false) => {
        const callee = this.#resolve(name, types);
        if (callee) overload.calls.push({ callee, isInLoop });
        return callee?.result;
      },
      count(operations) {
        const cost = costOf(operations, weights);
        if (cost === 0) return undefined;
        overload.cost += cost;
        return `${counterOf(overload.index)} += ${cost}.`;
      },
    };
    return `${generate(node.prototype)} {\n${rewriteStatements(node.body.statements, host, entry)}}\n`;
  }

  /** The functions that `name` may reach. Any overload of a name may be the one that is called. */
  reachable(name: string, loop?: string, found = new Map<string, Reached>()): Reached[] {
    const overloads = this.all.filter((each) => each.name === name);
    found.set(name, { name, overloads, loop });
    for (const { callee, isInLoop } of overloads.flatMap(({ calls }) => calls)) {
      if (!found.has(callee.name)) this.reachable(callee.name, isInLoop ? name : loop, found);
    }
    return [...found.values()];
  }

  #resolve(name: string, types: string[]): Overload | undefined {
    const fitting = this.all.filter((each) => each.name === name && each.parameters.length === types.length);
    return fitting.find(({ parameters }) => `${parameters}` === `${types}`) ?? fitting[0];
  }
}
