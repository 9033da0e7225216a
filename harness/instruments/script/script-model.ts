// A script as functions, each with the places where it works. V8's counts then say how often each place ran.
import type { AnyNode, Class, Function as FunctionNode, Program } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { calledName, type Name, namesOf } from './function-names.js';
import { costOf } from './node-costs.js';
import type { Span } from './parse.js';
import type { Work } from './protocol.js';

/** V8 does not tell whether such a value was needed, and `options = {}` or `cache ??= {}` seldom is. */
function isFallback(child: AnyNode, parent: AnyNode): boolean {
  const isConditional = parent.type === 'AssignmentExpression' && ['??=', '||=', '&&='].includes(parent.operator);
  return (isConditional || parent.type === 'AssignmentPattern') && child === parent.right;
}

/** A statement, or the head of one: the smallest part of a script that causes name. */
export interface Statement extends Span {
  /** A hash of its syntax and property names, which neither layout nor the names of variables change. */
  shape: number;
}

export interface Step extends Work {
  /** An offset that runs exactly as often as the step does, or -1 for once a call. */
  at: number;
  statement: Statement;
  /** For a call: the name that it is made by, and its text. */
  call?: Span & { name: string | undefined; isMethod: boolean };
}

export interface ScriptFunction extends Span {
  kind: 'script' | 'function' | 'fields' | 'static';
  name?: Name;
  /** Its class, or the object that it was assigned to. */
  owner?: Name;
  /** Whether it is reached as a property, and not only as a variable. */
  isMethod: boolean;
  parent?: ScriptFunction;
  /** In the order of `at`. */
  steps: Step[];
}

const isFunction = (node: AnyNode): node is AnyNode & FunctionNode => node.type.includes('Function');

function isStatement(node: AnyNode, parent: AnyNode): boolean {
  const isPart = parent.type === 'SequenceExpression' || node.type === 'VariableDeclarator';
  return isPart || node.type.endsWith('Statement') || node.type.endsWith('Declaration');
}

function loopBodyOf(parent: AnyNode, child: AnyNode): AnyNode | undefined {
  const isLoop =
    parent.type === 'ForStatement' || parent.type === 'WhileStatement' || parent.type === 'DoWhileStatement';
  if (isLoop) return child === parent.test || child === Reflect.get(parent, 'update') ? parent.body : undefined;
  const isEach = parent.type === 'ForOfStatement' || parent.type === 'ForInStatement';
  return isEach && child === parent.left ? parent.body : undefined;
}

function mix(shape: number, node: AnyNode): number {
  const property = node.type === 'MemberExpression' && !node.computed ? Reflect.get(node.property, 'name') : '';
  const text = `${node.type}${Reflect.get(node, 'operator') ?? property}`;
  let mixed = shape;
  for (let index = 0; index < text.length; index++) mixed = (Math.imul(mixed, 31) + text.charCodeAt(index)) | 0;
  return mixed;
}

class Builder {
  readonly functions = new Map<AnyNode | string, ScriptFunction>();
  readonly #statements = new Map<AnyNode, Statement>();

  /** The function that `path[index]` runs in. */
  functionAround(path: AnyNode[], index: number): ScriptFunction {
    for (let depth = index - 1; depth > 0; depth--) {
      const node = path[depth] as AnyNode;
      if (isFunction(node)) return this.functionAt(path, depth);
      const isValue = node.type === 'PropertyDefinition' && node.value === path[depth + 1];
      if (isValue || node.type === 'StaticBlock') return this.initializerAt(path, depth);
    }
    return this.#remember(path[0] as Program, () => ({
      start: 0,
      end: path[0]?.end ?? 0,
      kind: 'script',
      isMethod: false,
    }));
  }

  functionAt(path: AnyNode[], index: number): ScriptFunction {
    const node = path[index] as AnyNode & FunctionNode;
    return this.#remember(node, () => ({
      ...{ start: node.start, end: node.end, kind: 'function' },
      ...namesOf(path, index),
      parent: this.functionAround(path, index),
    }));
  }

  /** V8 makes one function of a class's fields, and one of its static fields and blocks. */
  initializerAt(path: AnyNode[], index: number): ScriptFunction {
    const kind = Reflect.get(path[index] as AnyNode, 'static') === false ? 'fields' : 'static';
    const { start, end } = path[index - 2] as Class;
    return this.#remember(`${kind} ${start}`, () => ({
      ...{ start, end, kind, isMethod: false },
      name: namesOf(path, index - 2).name,
      parent: this.functionAround(path, index - 2),
    }));
  }

  add(node: AnyNode, path: AnyNode[]): void {
    const last = path.length - 1;
    if (isFunction(node)) {
      // Each call of a generator makes an iterator, and each of an async function a promise.
      const allocations = node.async || node.generator ? 1 : 0;
      const statement = { start: node.start, end: node.body.start, shape: 0 };
      this.functionAt(path, last).steps.push({ at: -1, ops: 1, allocations, statement });
    }
    if (node.type === 'PropertyDefinition') {
      this.initializerAt(path, last).steps.push({ at: -1, ops: 1, allocations: 0, statement: this.#statement(node) });
    }
    const isLoop = /^(For|While|DoWhile)/.test(node.type);
    const cost = isLoop ? { ops: 1, allocations: 0 } : costOf(node);
    if (!cost) return;

    // A declared function is made on entry to its block, and a loop's head runs as often as its body.
    let at = isLoop ? (Reflect.get(node, 'body') as AnyNode).start : node.start;
    if (node.type === 'FunctionDeclaration') at = path[last - 1]?.start ?? 0;
    let holder: AnyNode | undefined;
    for (let depth = last; depth > 0; depth--) {
      const [child, parent] = [path[depth] as AnyNode, path[depth - 1] as AnyNode];
      if (isFallback(child, parent)) return;
      at = loopBodyOf(parent, child)?.start ?? at;
      const isOutermost = isFunction(parent) || parent.type === 'PropertyDefinition';
      if (isOutermost || isStatement(child, parent)) holder ??= child;
      if (isOutermost || child.type.endsWith('Statement')) break;
    }
    const statement = this.#statement(holder ?? node);
    statement.shape = mix(statement.shape, node);
    const isCall = node.type === 'CallExpression' || node.type === 'NewExpression';
    const call = isCall ? { start: node.start, end: node.end, ...calledName(node.callee, path) } : undefined;
    this.functionAround(path, last).steps.push({ at, ops: cost.ops, allocations: cost.allocations, statement, call });
  }

  #statement(node: AnyNode): Statement {
    const statement = this.#statements.get(node) ?? { start: node.start, end: node.end, shape: 0 };
    this.#statements.set(node, statement);
    return statement;
  }

  #remember(key: AnyNode | string, make: () => Omit<ScriptFunction, 'steps'>): ScriptFunction {
    const known = this.functions.get(key) ?? { ...make(), steps: [] };
    this.functions.set(key, known);
    return known;
  }
}

/** The script itself comes first, and a function before those inside it. */
export function functionsOf(program: Program): ScriptFunction[] {
  const builder = new Builder();
  builder.functionAround([program], 0);
  fullAncestor(program, (node, _, path) => builder.add(node, path as AnyNode[]));
  const functions = [...builder.functions.values()];
  for (const { steps } of functions) steps.sort((a, b) => a.at - b.at);
  return functions;
}
