import { type Node, type Options, Parser, type Program, tokTypes } from 'acorn';
import { bisectRight } from 'd3-array';

export interface Span {
  start: number;
  end: number;
}

/** The parts of acorn's parser that its plugins use. */
interface ParserInside {
  type: unknown;
  start: number;
  pos: number;
  input: string;
  parseMethod(...args: unknown[]): Node;
  parse(): Program;
  parseFunctionBody(node: Node, ...rest: unknown[]): void;
}
const Base = Parser as unknown as new (options: Options, source: string) => ParserInside;

const METHOD_HEAD = /^[\w$#*\s]*$/;

/** V8 has accepted the script, which may be a module, a handler's body or an `eval` inside a method. */
class LenientParser extends Base {
  idle: Span[] = [];
  starts: number[] = [];
  readonly skipped: Span[] = [];
  readonly #methodStarts = new Set<number>();

  get allowDirectSuper(): boolean {
    return true;
  }

  get allowNewDotTarget(): boolean {
    return true;
  }

  raiseRecoverable(): void {}

  /** A method's span starts at its name, before its node. Any other function's starts with its node. */
  override parseMethod(...args: unknown[]): Node {
    this.#methodStarts.add(this.start);
    return super.parseMethod(...args);
  }

  override parseFunctionBody(node: Node, ...rest: unknown[]): void {
    const idle = this.idle[bisectRight(this.starts, node.start) - 1];
    const isMethod = this.#methodStarts.delete(node.start);
    const isItself =
      idle && (isMethod ? METHOD_HEAD.test(this.input.slice(idle.start, node.start)) : idle.start === node.start);
    if (isItself && this.type === tokTypes.braceL && this.start < idle.end) {
      this.skipped.push(idle);
      this.pos = idle.end - 1;
    }
    super.parseFunctionBody(node, ...rest);
  }
}

/**
 * Parses a script without the bodies of its `idle` functions, which in a large bundle are most of it. They are sorted,
 * and none is inside another.
 */
export function parseScript(source: string, isModule: boolean, idle: Span[]): { program: Program; skipped: Span[] } {
  const parser = new LenientParser(
    {
      ecmaVersion: 'latest',
      sourceType: isModule ? 'module' : 'script',
      allowReturnOutsideFunction: true,
      allowSuperOutsideMethod: true,
      checkPrivateFields: false,
    },
    source,
  );
  parser.idle = idle;
  parser.starts = idle.map(({ start }) => start);
  return { program: parser.parse(), skipped: parser.skipped };
}
