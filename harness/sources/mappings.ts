// A large bundle's map has millions of segments. As arrays, the way libraries keep them, they take four times the memory.
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const VALUES = Int8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code)));
const [COMMA, SEMICOLON] = [44, 59];
/** The generated column, then the source, its line and column, and the name. A source or name of -1 is absent. */
const FIELDS = 5;

/** All four count from 0. */
export interface Origin {
  source: number;
  line: number;
  column: number;
  name: number;
}

/** The `mappings` of a source map. */
export class Mappings {
  readonly #segments: Int32Array;
  /** The index of each line's first segment, and of the end. */
  readonly #lineStarts: Uint32Array;

  constructor(encoded: string) {
    let [most, lines] = [1, 1];
    for (let at = 0; at < encoded.length; at++) {
      const code = encoded.charCodeAt(at);
      if (code === SEMICOLON) lines++;
      if (VALUES[code] === -1) most++;
    }
    this.#lineStarts = new Uint32Array(lines + 1);
    this.#segments = new Int32Array(most * FIELDS);
    const running = new Int32Array(FIELDS);
    let [line, count, field, value, shift] = [0, 0, 0, 0, 0];
    for (let at = 0; at <= encoded.length; at++) {
      const code = at < encoded.length ? encoded.charCodeAt(at) : SEMICOLON;
      if (code === COMMA || code === SEMICOLON) {
        if (field > 0) {
          this.#segments.set(running, count * FIELDS);
          if (field < 4) this.#segments[count * FIELDS + 1] = -1;
          if (field < 5) this.#segments[count * FIELDS + 4] = -1;
          count++;
        }
        field = 0;
        if (code === COMMA) continue;
        running[0] = 0;
        this.#sort(this.#lineStarts[line] ?? 0, count);
        this.#lineStarts[++line] = count;
        continue;
      }
      const digit = VALUES[code] ?? -1;
      if (digit < 0) throw new Error(`its mappings hold a "${encoded[at]}"`);
      value |= (digit & 31) << shift;
      shift += 5;
      if (digit & 32) continue;
      running[field] = (running[field] ?? 0) + (value & 1 ? -(value >>> 1) : value >>> 1);
      field++;
      value = shift = 0;
    }
  }

  /** A line's segments may come in any order. */
  #sort(first: number, end: number): void {
    const columnOf = (index: number) => this.#segments[index * FIELDS] ?? 0;
    let index = first + 1;
    while (index < end && columnOf(index - 1) <= columnOf(index)) index++;
    if (index >= end) return;
    const order = Uint32Array.from({ length: end - first }, (_, at) => at).sort(
      (a, b) => columnOf(first + a) - columnOf(first + b) || a - b,
    );
    const line = this.#segments.slice(first * FIELDS, end * FIELDS);
    for (const [to, from] of order.entries())
      this.#segments.set(line.subarray(from * FIELDS, (from + 1) * FIELDS), (first + to) * FIELDS);
  }

  /** Where a generated position came from: by the segment that it lies in, or else the next one on its line. */
  originOf(line: number, column: number): Origin | undefined {
    const [first = 0, end = 0] = this.#lineStarts.subarray(line, line + 2);
    let [low, high] = [first, end];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#segments[middle * FIELDS] ?? 0) <= column) low = middle + 1;
      else high = middle;
    }
    for (const index of [low - 1, low].filter((each) => each >= first && each < end)) {
      const [, source = -1, line = 0, column = 0, name = -1] = this.#segments.subarray(
        index * FIELDS,
        (index + 1) * FIELDS,
      );
      if (source >= 0) return { source, line, column, name };
    }
    return undefined;
  }
}
