import { unobserved } from '../../../../page/hooks/observation.js';
import { TEXTURE_2D, TEXTURE_2D_ARRAY, TEXTURE_3D, TEXTURE_CUBE_MAP } from '../spies/webgl/enums.js';
import { hashOf, unique } from './hashes.js';

/** The float, shadow, integer and unsigned samplers of each texture target. */
const SAMPLER_TYPES: [target: number, types: number[]][] = [
  [TEXTURE_2D, [0x8b5e, 0x8b62, 0x8dca, 0x8dd2]],
  [TEXTURE_CUBE_MAP, [0x8b60, 0x8dc5, 0x8dcc, 0x8dd4]],
  [TEXTURE_3D, [0x8b5f, 0x8dcb, 0x8dd3]],
  [TEXTURE_2D_ARRAY, [0x8dc1, 0x8dc4, 0x8dcf, 0x8dd7]],
];
/** How many locations a matrix attribute takes, by its type. */
const COLUMNS: Record<number, number> = {
  35674: 2,
  35675: 3,
  35676: 4,
  35685: 2,
  35686: 2,
  35687: 3,
  35688: 3,
  35689: 4,
  35690: 4,
};

interface Interface {
  samplers: { element: string; target: number }[];
  attributes: number[];
  blocks: number;
}

const upTo = (length: number) => Array.from({ length }, (_, index) => index);

function splitElement(name: string): [array: string, index: number] {
  const [, array = name, index = 0] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  return [array, Number(index)];
}

function reflect(gl: WebGL2RenderingContext, program: WebGLProgram): Interface {
  const count = (name: number | undefined): number => (name && gl.getProgramParameter(program, name)) || 0;
  const uniforms = upTo(count(gl.ACTIVE_UNIFORMS)).flatMap((index) => gl.getActiveUniform(program, index) ?? []);
  const attributes = upTo(count(gl.ACTIVE_ATTRIBUTES)).flatMap((index) => gl.getActiveAttrib(program, index) ?? []);
  return {
    samplers: uniforms.flatMap(({ name, type, size }) => {
      const [target] = SAMPLER_TYPES.find(([, types]) => types.includes(type)) ?? [];
      return target ? upTo(size).map((index) => ({ element: `${splitElement(name)[0]} ${index}`, target })) : [];
    }),
    attributes: attributes.flatMap(({ name, type }) => {
      const first = gl.getAttribLocation(program, name);
      return first < 0 ? [] : upTo(COLUMNS[type] ?? 1).map((column) => first + column);
    }),
    blocks: count(gl.ACTIVE_UNIFORM_BLOCKS),
  };
}

/** Named values, with one hash of them all that is the same whenever they are. */
export class Values {
  hash = 0;
  readonly #hashes = new Map<string, number>();

  set(name: string, value: unknown): void {
    const hash = hashOf(value, hashOf(name));
    this.hash ^= (this.#hashes.get(name) ?? 0) ^ hash;
    this.#hashes.set(name, hash);
  }
}

/** What a program reads, from one link until the next. */
export class Program {
  readonly id = unique();
  readonly uniforms = new Values();
  readonly blockBindings: number[] = [];
  readonly units = new Map<string, number>();
  #interface: Interface | undefined;

  /** Asked for at the first draw, when the link has surely finished. */
  interfaceIn(gl: WebGL2RenderingContext, handle: WebGLProgram): Interface {
    this.#interface ??= unobserved(() => reflect(gl, handle));
    return this.#interface;
  }

  /** Any integer uniform may be a sampler. */
  setUnits(name: string, units: ArrayLike<number>): void {
    const [array, first] = splitElement(name);
    for (let at = 0; at < units.length; at++) this.units.set(`${array} ${first + at}`, Number(units[at]));
  }
}
