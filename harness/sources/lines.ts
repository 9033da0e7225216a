import { bisectRight } from 'd3-array';

/** A text's lines, as JavaScript breaks them, counted from 0. A large bundle has too many for a string each. */
export class Lines {
  /** The offset of each in the text. */
  readonly starts: Uint32Array;

  constructor(readonly text: string) {
    const lineBreak = /\r\n|[\n\r\u2028\u2029]/g;
    let count = 1;
    while (lineBreak.test(text)) count++;
    this.starts = new Uint32Array(count);
    for (let line = 1; lineBreak.test(text); line++) this.starts[line] = lineBreak.lastIndex;
  }

  /** Without its line break. One that the text does not have is empty. */
  get(line: number): string {
    const { text } = this;
    const [start = text.length, next] = [this.starts[line], this.starts[line + 1]];
    return text.slice(start, next && next - (text.startsWith('\r\n', Math.max(next - 2, start)) ? 2 : 1));
  }

  /** Those from `first` up to `end`, or as many of them as there are. */
  slice(first: number, end: number): string[] {
    return Array.from({ length: Math.min(end, this.starts.length) - first }, (_, index) => this.get(first + index));
  }

  some(test: (line: string) => boolean): boolean {
    return this.starts.some((_, line) => test(this.get(line)));
  }

  positionOf(offset: number): { line: number; column: number } {
    const line = bisectRight(this.starts, offset) - 1;
    return { line, column: offset - (this.starts[line] ?? 0) };
  }
}
