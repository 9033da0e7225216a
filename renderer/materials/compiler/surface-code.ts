import { type Instruction, type Ir, present } from './ir.js';
import { MATH } from './operations.js';

export const wgslType = (width: number) => (width === 1 ? 'f32' : `vec${width}f`);

/** The shortest literal that reads back as this 32-bit float. */
function literal(value: number): string {
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return `${Number(value.toPrecision(digits))}f`;
}

function construct(width: number, parts: readonly string[]): string {
  const isSplat = parts.length === width && new Set(parts).size === 1;
  return `${wgslType(width)}(${isSplat ? parts[0] : parts.join(', ')})`;
}

/** Parameter names get a prefix, since they may be WGSL's reserved words. */
function expression(instruction: Instruction, args: readonly string[]): string {
  switch (instruction.op) {
    case 'constant': {
      const literals = instruction.value.map(literal);
      return instruction.width === 1 ? present(literals[0]) : construct(instruction.width, literals);
    }
    case 'parameter':
      return instruction.width > 0 ? `material.p_${instruction.name}` : `t_${instruction.name}, s_${instruction.name}`;
    case 'uv':
      return 'varyings.uv';
    case 'vertexColor':
      return 'varyings.color';
    case 'sample':
      return `textureSample(${args.join(', ')})`;
    case 'swizzle':
      return `${args[0]}.${instruction.channels.map((channel) => 'xyzw'[channel]).join('')}`;
    case 'combine':
      return construct(instruction.width, args);
    case 'select':
      throw new Error('Static switches must be resolved before WGSL is written.');
    default:
      return MATH[instruction.op].wgsl(args, wgslType(instruction.width));
  }
}

/** Statements that leave each surface property in a `let` of its name. */
export function surfaceStatements({ instructions, outputs }: Ir): string[] {
  const code = new Map<Instruction, string>();
  const codeOf = (instruction: Instruction) => present(code.get(instruction));
  const statements: string[] = [];
  for (const instruction of instructions) {
    const text = expression(instruction, instruction.args.map(codeOf));
    if (instruction.args.length === 0) code.set(instruction, text);
    else {
      code.set(instruction, `v${statements.length}`);
      statements.push(`let v${statements.length} = ${text};`);
    }
  }
  return [...statements, ...[...outputs].map(([property, output]) => `let ${property} = ${codeOf(output)};`)];
}
