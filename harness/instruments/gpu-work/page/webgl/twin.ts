import { SETTINGS_UNIFORM } from '../../model/glsl.js';
import type { Gl } from './context.js';
import { link } from './shaders.js';
import type { Uniform } from './uniforms.js';

/** What a twin copies from the page's program. */
export interface Original {
  handle: WebGLProgram;
  uniforms: Map<string, Uniform>;
  /** Rises when the page binds one of its uniform blocks. */
  blockVersion: number;
}

function attributesOf(gl: Gl, program: WebGLProgram): [string, number][] {
  const length: number = gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES);
  return Array.from({ length }, (_, index) => gl.getActiveAttrib(program, index)?.name ?? 'gl_')
    .filter((name) => !name.startsWith('gl_'))
    .map((name) => [name, gl.getAttribLocation(program, name)]);
}

/** A program of the meter's that takes the same inputs as one of the page's, which is itself never changed. */
export class Twin {
  readonly handle: WebGLProgram;
  readonly settings: WebGLUniformLocation | null;
  readonly #gl: Gl;
  readonly #original: Original;
  readonly #copies = new Map<Uniform, { location: WebGLUniformLocation | null; version: number }>();
  #blockVersion = 0;

  constructor(gl: Gl, original: Original, vertex: string, fragment: string) {
    this.#gl = gl;
    this.#original = original;
    this.handle = link(gl, vertex, fragment, attributesOf(gl, original.handle));
    this.settings = gl.getUniformLocation(this.handle, SETTINGS_UNIFORM);
  }

  /** Catches up with the original's uniforms. It must be in use. */
  update(): void {
    const gl = this.#gl;
    this.#original.uniforms.forEach((uniform, name) => {
      const copy = this.#copies.get(uniform) ?? { location: gl.getUniformLocation(this.handle, name), version: 0 };
      if (copy.location && copy.version !== uniform.version) uniform.copyTo(gl, copy.location);
      copy.version = uniform.version;
      this.#copies.set(uniform, copy);
    });
    if (this.#blockVersion !== this.#original.blockVersion) this.#bindBlocks();
  }

  #bindBlocks(): void {
    const gl = this.#gl;
    const { handle, blockVersion } = this.#original;
    this.#blockVersion = blockVersion;
    for (let index = gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORM_BLOCKS) - 1; index >= 0; index--) {
      const theirs = gl.getUniformBlockIndex(handle, gl.getActiveUniformBlockName(this.handle, index) ?? '');
      if (theirs === gl.INVALID_INDEX) continue;
      const binding = gl.getActiveUniformBlockParameter(handle, theirs, gl.UNIFORM_BLOCK_BINDING);
      gl.uniformBlockBinding(this.handle, index, binding);
    }
  }
}
