import type { Contexts, Gl } from './context.js';

/** The form of a `uniform*` method that takes a list. */
interface Setter {
  name: string;
  components: number;
  isMatrix: boolean;
  List: new (values: Float64Array) => object;
}

const LISTS = { f: Float32Array, i: Int32Array, ui: Uint32Array };
const SETTERS: Setter[] = [
  ...[1, 2, 3, 4].flatMap((components) =>
    Object.entries(LISTS).map(([type, List]) => ({
      name: `uniform${components}${type}v`,
      components,
      isMatrix: false,
      List,
    })),
  ),
  ...[2, 3, 4].flatMap((columns) =>
    [2, 3, 4].map((rows) => ({
      name: `uniformMatrix${columns === rows ? rows : `${columns}x${rows}`}fv`,
      components: columns * rows,
      isMatrix: true,
      List: Float32Array,
    })),
  ),
];

/** The value of one uniform, or of a whole array of them, as the page last set it. */
export class Uniform {
  version = 0;
  #setter: Setter | undefined;
  #isTransposed = false;
  #values = new Float64Array(0);

  write(setter: Setter, index: number, values: ArrayLike<number>, isTransposed: boolean): void {
    const start = index * setter.components;
    if (start + values.length > this.#values.length) {
      const grown = new Float64Array(start + values.length);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values.set(values, start);
    this.#setter = setter;
    this.#isTransposed = isTransposed;
    this.version++;
  }

  /** Sets it in the program now in use. */
  copyTo(gl: Gl, location: WebGLUniformLocation): void {
    if (!this.#setter || this.#values.length === 0) return;
    const { name, isMatrix, List } = this.#setter;
    const values = new List(this.#values);
    Reflect.apply(Reflect.get(gl, name), gl, isMatrix ? [location, this.#isTransposed, values] : [location, values]);
  }
}

/** Keeps the uniforms that the page sets, since reading each back would take a round trip to the GPU process. */
export function recordUniforms(contexts: Contexts, uniformsOf: (program: object) => Map<string, Uniform> | undefined) {
  const places = new WeakMap<object, { uniform: Uniform; index: number }>();
  contexts.on('getUniformLocation', (_, [program, path]: [object, string], location) => {
    const uniforms = location ? uniformsOf(program) : undefined;
    if (!uniforms) return;
    const [, name = path, index = 0] = /^(.*)\[(\d+)]$/.exec(path) ?? [];
    const uniform = uniforms.get(name) ?? new Uniform();
    uniforms.set(name, uniform);
    places.set(location as object, { uniform, index: Number(index) });
  });

  for (const setter of SETTERS) {
    const at = setter.isMatrix ? 2 : 1;
    contexts.on(setter.name, ({ isWebGl2 }, args: unknown[]) => {
      const place = places.get(args[0] as object);
      if (!place) return;
      let values = args[at] as number[];
      if (isWebGl2 && args.length > at + 1) {
        const [offset, length] = [Number(args[at + 1]) || 0, Number(args[at + 2])];
        values = Array.prototype.slice.call(values, offset, length ? offset + length : undefined);
      }
      place.uniform.write(setter, place.index, values, setter.isMatrix && Boolean(args[1]));
    });
    if (setter.isMatrix) continue;
    contexts.on(setter.name.slice(0, -1), (_, args: unknown[]) => {
      const place = places.get(args[0] as object);
      place?.uniform.write(setter, place.index, args.slice(1, 1 + setter.components) as number[], false);
    });
  }
}
