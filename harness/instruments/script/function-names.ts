import type { AnyNode } from 'acorn';

/** A name as the served script has it, and its offset, where a source map may know the original. */
export interface Name {
  text: string;
  at: number;
}

interface Names {
  name?: Name;
  owner?: Name;
  isMethod: boolean;
}

/** The last name in `a`, `a.b`, `a.#b` or `'a'`. */
function nameIn(node: AnyNode | null | undefined): Name | undefined {
  if (node?.type === 'MemberExpression') return node.computed ? undefined : nameIn(node.property);
  if (node?.type === 'Identifier' || node?.type === 'PrivateIdentifier') return { text: node.name, at: node.start };
  return node?.type === 'Literal' && typeof node.value === 'string' ? { text: node.value, at: node.start } : undefined;
}

/** What the function or class at `path[index]` is called: by what it is assigned to, or else by its own name. */
export function namesOf(path: AnyNode[], index: number): Names {
  const [node, parent] = [path[index] as AnyNode, path[index - 1]];
  const own = nameIn(Reflect.get(node, 'id'));
  switch (parent?.type) {
    case 'MethodDefinition':
    case 'PropertyDefinition': {
      const owner = namesOf(path, index - 3).name;
      if (parent.type === 'MethodDefinition' && parent.kind === 'constructor') return { name: owner, isMethod: false };
      return { name: parent.computed ? own : nameIn(parent.key), owner, isMethod: true };
    }
    case 'Property':
      return { name: parent.computed ? own : nameIn(parent.key), isMethod: true };
    case 'VariableDeclarator':
      return { name: nameIn(parent.id), isMethod: false };
    case 'AssignmentExpression': {
      const { left } = parent;
      if (left.type !== 'MemberExpression') return { name: nameIn(left), isMethod: false };
      const isOnPrototype = left.object.type === 'MemberExpression' && nameIn(left.object)?.text === 'prototype';
      const owner = isOnPrototype ? nameIn(Reflect.get(left.object, 'object')) : undefined;
      return { name: nameIn(left) ?? own, owner, isMethod: true };
    }
    default:
      return { name: own, isMethod: false };
  }
}

/** The name that a call goes by. `path` leads to the call. */
export function calledName(callee: AnyNode, path: AnyNode[]): { name: string | undefined; isMethod: boolean } {
  if (callee.type === 'Super') {
    const heritage = path.findLast((node) => node.type === 'ClassDeclaration' || node.type === 'ClassExpression');
    return { name: nameIn(heritage?.superClass)?.text, isMethod: false };
  }
  // Bundlers write `(0, module.name)()`.
  if (callee.type === 'SequenceExpression') return calledName(callee.expressions.at(-1) ?? callee, path);
  const name = nameIn(callee)?.text;
  if (callee.type !== 'MemberExpression') return { name, isMethod: false };
  return name === 'call' || name === 'apply' ? calledName(callee.object, path) : { name, isMethod: true };
}
