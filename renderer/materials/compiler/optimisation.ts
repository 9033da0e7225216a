import { LIMITS } from '../limits.js';
import { MaterialError } from '../material-error.js';
import {
  canonical,
  constant,
  type Instruction,
  InstructionTable,
  type Ir,
  outputsReplaced,
  present,
  withArgsReplaced,
} from './ir.js';
import { MATH } from './operations.js';

/** Replaces each instruction, arguments first, then drops whatever that left dead. */
function rewrite(ir: Ir, replace: (instruction: Instruction) => Instruction): Ir {
  const table = new InstructionTable();
  const replaced = new Map<Instruction, Instruction>();
  for (const old of ir.instructions) replaced.set(old, table.add(replace(withArgsReplaced(old, replaced))));
  return canonical(outputsReplaced(ir.outputs, replaced));
}

function constantValue(instruction: Instruction): readonly number[] | undefined {
  const operands = instruction.args.flatMap((arg) => (arg.op === 'constant' ? [arg.value] : []));
  if (operands.length < instruction.args.length) return undefined;
  switch (instruction.op) {
    case 'constant':
    case 'parameter':
    case 'uv':
    case 'vertexColor':
    case 'sample':
    case 'select':
      return undefined;
    case 'combine':
      return operands.flat();
    case 'swizzle':
      return instruction.channels.map((channel) => present(operands[0]?.[channel]));
    default:
      return MATH[instruction.op].fold(operands);
  }
}

const isAll = (instruction: Instruction | undefined, number: number) =>
  instruction?.op === 'constant' && instruction.value.every((component) => component === number);

/** A cheaper equal of an instruction whose operands are not all constant. Like WGSL, it assumes finite values. */
function shortcut(instruction: Instruction): Instruction | undefined {
  const [a, b, c] = instruction.args;
  switch (instruction.op) {
    case 'add':
      return isAll(a, 0) ? b : isAll(b, 0) ? a : undefined;
    case 'subtract':
      return isAll(b, 0) ? a : undefined;
    case 'multiply':
      return isAll(a, 1) || isAll(b, 0) ? b : isAll(b, 1) || isAll(a, 0) ? a : undefined;
    case 'divide':
      return isAll(b, 1) ? a : undefined;
    case 'min':
    case 'max':
      return a === b ? a : undefined;
    case 'lerp':
      return a === b || isAll(c, 0) ? a : isAll(c, 1) ? b : undefined;
    case 'select':
      return b === c ? b : undefined;
    case 'swizzle': {
      if (a?.op === 'swizzle') {
        const channels = instruction.channels.map((channel) => present(a.channels[channel]));
        return simplify({ ...instruction, channels, args: a.args });
      }
      const isWhole = a?.width === instruction.width && instruction.channels.every((from, to) => from === to);
      return isWhole ? a : undefined;
    }
    default:
      return undefined;
  }
}

function simplify(instruction: Instruction): Instruction {
  const value = constantValue(instruction);
  if (!value) return shortcut(instruction) ?? instruction;
  if (!value.every((component) => Math.abs(component) <= LIMITS.magnitude)) {
    throw new MaterialError(
      `${instruction.place}: its constant inputs give ${value.join(', ')}, which a shader cannot hold. Change them.`,
    );
  }
  return constant(value, instruction.place);
}

/** Folds constants, shares equal subexpressions and drops dead instructions. */
export function optimise(ir: Ir): Ir {
  return rewrite(ir, simplify);
}

/** The IR of one static permutation. Branches go before folding, so that one not taken cannot fail the build. */
export function specialise(ir: Ir, isOn: (name: string) => boolean): Ir {
  if (!ir.instructions.some(({ op }) => op === 'select')) return ir;
  const chosen = rewrite(ir, (instruction) => {
    const [when, on, off] = instruction.args;
    if (instruction.op !== 'select' || when?.op !== 'parameter') return instruction;
    return present(isOn(when.name) ? on : off);
  });
  return optimise(chosen);
}
