import type { BINARY_OPS, Property, UNARY_OPS } from '../graph.js';
import { dependencyOrder } from './dependency-order.js';

export type MathOp = (typeof UNARY_OPS)[number] | (typeof BINARY_OPS)[number] | 'lerp';

export type Operation =
  | { op: 'constant'; value: readonly number[] }
  | { op: 'parameter'; name: string }
  | { op: 'swizzle'; channels: readonly number[] }
  | { op: 'uv' | 'vertexColor' | 'sample' | 'select' | 'combine' | MathOp };

/** One value, assigned once. Functions and surfaces are gone, and operands have been widened to match. */
export type Instruction = Operation & {
  /** The number of components; 0 for a texture or a switch. */
  width: number;
  args: readonly Instruction[];
  /** The node it came from, for messages. It is no part of the instruction's identity. */
  place: string;
};

export interface Ir {
  /** Each comes after its arguments. */
  instructions: readonly Instruction[];
  outputs: ReadonlyMap<Property, Instruction>;
}

/** For what an earlier stage guarantees to be there. */
export function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('The material compiler lost track of a value. This is a bug in framegate.');
  return value;
}

export function constant(value: readonly number[], place: string): Instruction {
  // Adding zero turns -0, which JSON cannot hold, into 0.
  return { op: 'constant', value: value.map((each) => Math.fround(each) + 0), width: value.length, args: [], place };
}

const COMMUTATIVE: readonly Operation['op'][] = ['add', 'multiply', 'min', 'max', 'dot'];

function detailOf(operation: Operation): string {
  if (operation.op === 'constant') return operation.value.join();
  if (operation.op === 'swizzle') return operation.channels.join();
  return operation.op === 'parameter' ? operation.name : '';
}

/** Numbers instructions as they are added, and gives equal ones one number: this is what shares subexpressions. */
export class InstructionTable {
  readonly #bySignature = new Map<string, Instruction>();
  readonly #numbers = new Map<Instruction, number>();

  get instructions(): Instruction[] {
    return [...this.#bySignature.values()];
  }

  /** `instruction` with commutative operands in a fixed order. Its arguments must have come from `add`. */
  identify(instruction: Instruction): { signature: string; instruction: Instruction } {
    const number = (arg: Instruction) => present(this.#numbers.get(arg));
    const { op, width } = instruction;
    const args = COMMUTATIVE.includes(op)
      ? instruction.args.toSorted((a, b) => number(a) - number(b))
      : instruction.args;
    const signature = `${op} ${width} ${detailOf(instruction)}(${args.map(number).join()})`;
    return { signature, instruction: { ...instruction, args } };
  }

  add(candidate: Instruction): Instruction {
    if (this.#numbers.has(candidate)) return candidate;
    const { signature, instruction } = this.identify(candidate);
    const known = this.#bySignature.get(signature);
    if (known) return known;
    this.#bySignature.set(signature, instruction);
    this.#numbers.set(instruction, this.#numbers.size);
    return instruction;
  }
}

type Replacements = ReadonlyMap<Instruction, Instruction>;

export function withArgsReplaced(instruction: Instruction, replaced: Replacements): Instruction {
  return { ...instruction, args: instruction.args.map((arg) => present(replaced.get(arg))) };
}

export function outputsReplaced(outputs: Ir['outputs'], replaced: Replacements): Ir['outputs'] {
  return new Map([...outputs].map(([property, output]) => [property, present(replaced.get(output))]));
}

/**
 * The IR of `outputs`, without dead or repeated instructions, in an order that depends only on what is computed:
 * by distance from the leaves, then by signature. Node ids and node order leave no trace.
 */
export function canonical(outputs: Ir['outputs']): Ir {
  const depths = new Map<Instruction, number>();
  const levels: Instruction[][] = [];
  for (const instruction of dependencyOrder(outputs.values(), ({ args }) => args)) {
    const depth = Math.max(0, ...instruction.args.map((arg) => present(depths.get(arg)) + 1));
    depths.set(instruction, depth);
    levels[depth] ??= [];
    levels[depth].push(instruction);
  }
  const table = new InstructionTable();
  const replaced = new Map<Instruction, Instruction>();
  for (const level of levels) {
    const entries = level.map((old) => ({ old, ...table.identify(withArgsReplaced(old, replaced)) }));
    entries.sort((a, b) => Number(a.signature > b.signature) - Number(a.signature < b.signature));
    for (const { old, instruction } of entries) replaced.set(old, table.add(instruction));
  }
  return { instructions: table.instructions, outputs: outputsReplaced(outputs, replaced) };
}

/** Two canonical IRs compute the same way exactly when they print alike. */
export function printIr({ instructions, outputs }: Ir): string {
  const numbers = new Map(instructions.map((instruction, index) => [instruction, index]));
  return [
    ...instructions.map(
      (each) => `${each.op} ${each.width} ${detailOf(each)}(${each.args.map((arg) => numbers.get(arg))})`,
    ),
    ...[...outputs].map(([property, output]) => `${property} ${numbers.get(output)}`),
  ].join('\n');
}
