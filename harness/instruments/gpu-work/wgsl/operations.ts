import type { AbstractElem, ExpressionElem, Type } from 'wesl/core';
import { builtinOperations, type Operations, operatorOperations } from '../model/weights.js';
import type { Module } from './module.js';

const CONSTRUCTOR = /^(vec[234][iufh]?|mat[234]x[234][fh]?|array|bool|[iuf]32|f16)$/;

function widthOf(type: Type): number {
  if (type.kind === 'matrix') return type.cols * type.rows;
  return type.kind === 'vector' ? type.size : 1;
}

function binaryOperations(module: Module, operator: string, ...sides: [ExpressionElem, ExpressionElem]): Operations {
  const [left, right] = [module.typeOf(sides[0]), module.typeOf(sides[1])];
  const isProduct = operator.startsWith('*') && left.kind === 'matrix' && right.kind === 'matrix';
  return operatorOperations(operator, isProduct ? widthOf(left) * right.cols : Math.max(widthOf(left), widthOf(right)));
}

function isInStorage(module: Module, elem: AbstractElem): boolean {
  const declaration = module.declarationOf(elem);
  if (declaration?.declElem?.kind === 'gvar') return declaration.declElem.template?.[0]?.name === 'storage';
  const type = declaration && module.typeOfDeclared(declaration);
  return type?.kind === 'ptr' && type.space === 'storage' && type.elem.kind !== 'atomic';
}

/** What `elem` does itself, without what is within it. Moving and rearranging values is free. */
export function operationsOf(module: Module, elem: AbstractElem): Operations {
  switch (elem.kind) {
    case 'ref':
      return isInStorage(module, elem) ? { memory: 1 } : {};
    case 'unary-expression': {
      const { value } = elem.operator;
      return value === '&' || value === '*' ? {} : operatorOperations(value, widthOf(module.typeOf(elem)));
    }
    case 'binary-expression':
      return binaryOperations(module, elem.operator.value, elem.left, elem.right);
    case 'assign':
      return elem.op.value === '=' || elem.lhs.kind === 'phony'
        ? {}
        : binaryOperations(module, elem.op.value, elem.lhs, elem.rhs);
    case 'increment':
    case 'decrement':
      return operatorOperations('+', 1);
    case 'call-expression': {
      const name = module.builtinOf(elem);
      if (name === undefined || CONSTRUCTOR.test(name)) return {};
      return builtinOperations(name, Math.max(1, ...elem.arguments.map((each) => widthOf(module.typeOf(each)))));
    }
    default:
      return {};
  }
}
