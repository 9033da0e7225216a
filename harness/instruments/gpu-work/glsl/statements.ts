import type { AstNode } from '@shaderfrog/glsl-parser/ast/index.js';
import { generate } from '@shaderfrog/glsl-parser/index.js';
import { addOperations, type Operations } from '../model/weights.js';
import { costExpression, type ExpressionHost } from './expressions.js';
import { Scope } from './types.js';

export interface StatementHost extends ExpressionHost {
  count(operations: Operations): string | undefined;
  /** In a shader that discards: what stands for `discard`, and what begins the body of each loop. */
  discarding?: { discard: string; loopGuard: string };
}

/** A statement's new text, and the operations that are certain to run when it is reached. */
interface Rewritten {
  text: string;
  operations: Operations;
}

const FALLS_THROUGH = new Set(['declaration_statement', 'expression_statement']);
const nested = (host: StatementHost): StatementHost => ({ ...host, scope: new Scope(host.scope) });

/** Declares what a declaration names, and gives the cost of its initialisers. */
export function declare(node: AstNode, host: ExpressionHost): Operations {
  const { scope } = host;
  if (node.type === 'interface_declarator') {
    const name = node.interface_type.identifier;
    const fields = scope.declareStruct(name, node.declarations);
    const instance = node.identifier;
    if (instance) scope.declare(instance.identifier.identifier, instance.quantifier?.length ? `${name}[]` : name);
    else for (const [field, type] of fields) scope.declare(field, type);
  }
  if (node.type !== 'declarator_list') return {};
  const { qualifiers, specifier } = node.specified_type;
  const isConstant = qualifiers?.some((each) => each.type === 'keyword' && each.token === 'const');
  // A struct may be defined with no variable.
  scope.typeOf(specifier);
  const costs = node.declarations.map(({ identifier, quantifier, initializer }) => {
    const operations = initializer && !isConstant ? costExpression(initializer, host).operations : {};
    if (identifier) scope.declare(identifier.identifier, scope.typeOf(specifier, quantifier), isConstant);
    return operations;
  });
  return addOperations(costs);
}

function test(node: AstNode | null, host: ExpressionHost): Operations {
  const value = node && costExpression(node, host);
  return !value || value.isConstant ? {} : addOperations([value.operations, { branch: 1 }]);
}

function block(node: AstNode, host: StatementHost, entry: Operations = {}, guard = ''): string {
  const statements = node.type === 'compound_statement' ? node.statements : [node];
  return `{${guard}\n${rewriteStatements(statements, nested(host), entry)}}`;
}

const loopBody = (node: AstNode, host: StatementHost, eachTurn: Operations): string =>
  block(node, { ...host, isInLoop: true }, eachTurn, host.discarding?.loopGuard);

function rewrite(node: AstNode, host: StatementHost): Rewritten {
  const plain = (operations: Operations) => ({ operations, text: generate(node) });
  if (/^(if|for|while|do|switch)_/.test(node.type)) host.branches();
  switch (node.type) {
    case 'declaration_statement':
      return plain(declare(node.declaration, host));
    case 'expression_statement':
    case 'return_statement':
      return plain(node.expression ? costExpression(node.expression, host).operations : {});
    case 'discard_statement':
      return { operations: {}, text: host.discarding?.discard ?? generate(node) };
    case 'compound_statement':
      return { operations: {}, text: block(node, host) };
    case 'if_statement': {
      const operations = test(node.condition, host);
      const otherwise = node.else?.flat().at(-1);
      const rest = otherwise ? ` else ${block(otherwise, host)}` : '';
      return { operations, text: `if (${generate(node.condition)}) ${block(node.body, host)}${rest}` };
    }
    case 'for_statement': {
      // GLSL ES 1.00 fixes the form of a loop's header, so it is counted in the body.
      const inner = nested(host);
      const header = { ...inner, count: undefined };
      const start = node.init?.type === 'declarator_list' ? declare(node.init, header) : test(node.init, header);
      const again = test(node.condition, header);
      const step = node.operation ? costExpression(node.operation, header).operations : {};
      const parts = [node.init, node.condition, node.operation].map((part) => generate(part)).join('; ');
      const body = loopBody(node.body, inner, addOperations([again, step]));
      return { operations: addOperations([{ ...start, branch: 0 }, again]), text: `for (${parts}) ${body}` };
    }
    case 'while_statement': {
      const operations = test(node.condition, host);
      return { operations, text: `while (${generate(node.condition)}) ${loopBody(node.body, host, operations)}` };
    }
    case 'do_statement': {
      const body = loopBody(node.body, host, test(node.expression, host));
      return { operations: {}, text: `do ${body} while (${generate(node.expression)});` };
    }
    case 'switch_statement': {
      const operations = test(node.expression, host);
      const inner = nested(host);
      const cases = node.cases.map((each) => {
        if (each.type !== 'switch_case' && each.type !== 'default_case') return generate(each);
        const label = each.type === 'switch_case' ? `case ${generate(each.test)}` : 'default';
        return `${label}:\n${rewriteStatements(each.statements, inner)}`;
      });
      return { operations, text: `switch (${generate(node.expression)}) {\n${cases.join('')}}` };
    }
    default:
      return plain({});
  }
}

/** Puts a counter before each run of statements that are certain to run together. `entry` joins the first. */
export function rewriteStatements(statements: AstNode[], host: StatementHost, entry: Operations = {}): string {
  let text = '';
  let run: Rewritten[] = [{ text: '', operations: entry }];
  const endRun = () => {
    const counter = host.count(addOperations(run.map(({ operations }) => operations)));
    text += `${counter ? `${counter};` : ''}${run.map((each) => `${each.text}\n`).join('')}`;
    run = [];
  };
  for (const statement of statements) {
    run.push(rewrite(statement, host));
    // Any statement may call a function that discards.
    if (host.discarding || !FALLS_THROUGH.has(statement.type)) endRun();
  }
  endRun();
  return text;
}
