import type { AstNode, BinaryNode, FunctionCallNode, LiteralNode } from '@shaderfrog/glsl-parser/ast/index.js';
import { generate } from '@shaderfrog/glsl-parser/index.js';
import { addOperations, builtinOperations, type Operations, operatorOperations } from '../model/weights.js';
import { elementOf, isMatrix, type Scope, shapeOf, type Value, widest, widthOf } from './types.js';

/** An expression's value, and the operations that are certain to run when it does. */
export interface Costed extends Value {
  operations: Operations;
}

export interface ExpressionHost {
  scope: Scope;
  isInLoop?: boolean;
  /** Notes a call of one of the shader's own functions, and gives its type. Undefined for a built-in. */
  call(name: string, argumentTypes: string[], isInLoop?: boolean): string | undefined;
  /** Told when the function may take more than one path. */
  branches(): void;
  /** The expression that counts code which may not run. Absent where the text must stay as it is. */
  count?(operations: Operations): string | undefined;
}

const LITERALS: Record<string, string> = {
  float_constant: 'float',
  double_constant: 'float',
  int_constant: 'int',
  uint_constant: 'uint',
  bool_constant: 'bool',
};
const GL_VARIABLES = /^gl_(Position|FragCoord|FragColor|(FragData)|(PointCoord))$/;
const RESULTS: [RegExp, string][] = [
  [/^(length|distance|dot|determinant)$/, 'float'],
  [/^(any|all)$/, 'bool'],
  [/^textureSize$/, 'ivec2'],
  [/^tex/, 'vec4'],
  [/^pack/, 'uint'],
  [/^unpack/, 'vec2'],
];

function builtinVariable(name: string): Value {
  const [isVector, , isArray, isPoint] = GL_VARIABLES.exec(name) ?? [];
  return { type: isArray ? 'vec4[]' : isPoint ? 'vec2' : isVector ? 'vec4' : 'float', isConstant: false };
}

/** `own` is what the operation itself costs, unless all of its operands are constant. */
function combine(type: string, operands: Costed[], own: Operations = {}): Costed {
  const isConstant = operands.every((operand) => operand.isConstant);
  const operations = isConstant ? {} : addOperations([own, ...operands.map((operand) => operand.operations)]);
  return { type, isConstant, operations };
}

function arithmetic(operator: string, left: Costed, right: Costed): Costed {
  const [[inner, rows], [columns]] = [shapeOf(left.type), shapeOf(right.type)];
  const types = [left.type, right.type];
  const isProduct = operator === '*' && types.some(isMatrix) && types.every((type) => widthOf(type) > 1);
  let type = widest(types);
  let width = widthOf(type);
  if (isProduct && types.every(isMatrix)) {
    [type, width] = [columns === rows ? `mat${rows}` : `mat${columns}x${rows}`, inner * rows * columns];
  } else if (isProduct) {
    type = `vec${isMatrix(left.type) ? rows : columns}`;
  }
  const isTest = /^([<>]=?|[=!]=|\^\^)$/.test(operator);
  return combine(isTest ? 'bool' : type, [left, right], operatorOperations(operator, width));
}

/** An operand that may not be evaluated counts itself. Gives what stands in its place, and what is left to count. */
function conditional(node: AstNode, host: ExpressionHost): [AstNode, Costed] {
  const call: ExpressionHost['call'] = (...args) => {
    host.branches();
    return host.call(...args);
  };
  const value = costExpression(node, { ...host, call });
  const counter = host.count?.(value.operations);
  if (counter === undefined) return [node, value];
  host.branches();
  const counted: LiteralNode = { type: 'literal', literal: `(${counter}, ${generate(node)})`, whitespace: '' };
  return [counted, { ...value, operations: {} }];
}

function binary(node: BinaryNode, host: ExpressionHost): Costed {
  const operator = node.operator.literal;
  const left = costExpression(node.left, host);
  if (operator === '&&' || operator === '||') {
    const [counted, right] = conditional(node.right, host);
    node.right = counted;
    return combine('bool', [left, right], { arithmetic: 1 });
  }
  const right = costExpression(node.right, host);
  return operator === ',' ? combine(right.type, [left, right]) : arithmetic(operator, left, right);
}

function call({ identifier, args }: FunctionCallNode, host: ExpressionHost): Costed {
  // Only an array's `length` is called on a value.
  if (identifier.type === 'postfix') return combine('int', []);
  const operands = args
    .filter(({ type }) => type !== 'literal' && type !== 'keyword')
    .map((argument) => costExpression(argument, host));
  const name = identifier.type === 'identifier' ? identifier.identifier : host.scope.typeOf(identifier);
  const isConstructor = /^([biu]?vec\d|mat\d(x\d)?|float|u?int|bool)$|\[]$/.test(name) || host.scope.isStruct(name);
  if (isConstructor) return combine(name, operands);
  const types = operands.map(({ type }) => type);
  const own = host.call(name, types, host.isInLoop);
  if (own !== undefined) return { ...combine(own, operands), isConstant: false };
  const result = RESULTS.find(([pattern]) => pattern.test(name))?.[1] ?? widest(types);
  const type = name.startsWith('tex') && types[0]?.endsWith('Shadow') ? 'float' : result;
  return combine(type, operands, builtinOperations(name, widthOf(widest(types))));
}

function suffixed(value: Costed, suffix: AstNode, host: ExpressionHost): Costed {
  switch (suffix.type) {
    case 'postfix':
      return suffixed(suffixed(value, suffix.expression, host), suffix.postfix, host);
    case 'field_selection':
      return { ...value, type: host.scope.fieldOf(value.type, generate(suffix.selection).trim()) };
    case 'quantifier':
      return combine(elementOf(value.type), [value, costExpression(suffix.expression, host)]);
    default:
      return combine(value.type, [value], { arithmetic: widthOf(value.type) });
  }
}

/** Works out an expression's cost, and puts counters into the parts of it that may not run. */
export function costExpression(node: AstNode, host: ExpressionHost): Costed {
  switch (node.type) {
    case 'identifier':
      return { ...(host.scope.find(node.identifier) ?? builtinVariable(node.identifier)), operations: {} };
    case 'group':
      return costExpression(node.expression, host);
    case 'condition_expression':
      host.scope.declare(node.identifier.identifier, 'bool');
      return costExpression(node.initializer, host);
    case 'binary':
      return binary(node, host);
    case 'function_call':
      return call(node, host);
    case 'postfix':
      return suffixed(costExpression(node.expression, host), node.postfix, host);
    case 'unary': {
      const value = costExpression(node.expression, host);
      // A GPU negates an operand for nothing.
      const isFree = node.operator.literal === '-' || node.operator.literal === '+';
      return combine(value.type, [value], isFree ? {} : { arithmetic: widthOf(value.type) });
    }
    case 'assignment': {
      const [left, right] = [costExpression(node.left, host), costExpression(node.right, host)];
      const operator = node.operator.literal.slice(0, -1);
      return { ...(operator ? arithmetic(operator, left, right) : combine('', [left, right])), type: left.type };
    }
    case 'ternary': {
      const test = costExpression(node.expression, host);
      const [[left, a], [right, b]] = [conditional(node.left, host), conditional(node.right, host)];
      Object.assign(node, { left, right });
      return combine(a.type, [test, a, b], { arithmetic: widthOf(a.type) });
    }
    default:
      return combine(LITERALS[node.type] ?? 'float', []);
  }
}
