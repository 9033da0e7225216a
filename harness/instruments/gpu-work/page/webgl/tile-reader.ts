import { tilesOf } from '../../model/tiles.js';
import type { Box, Context, Gl } from './context.js';
import type { OcclusionQueries } from './occlusion-queries.js';
import { Overrides } from './overrides.js';
import type { Scratch, Sums } from './scratch.js';
import { COVER_SHADER, link, SPLIT, TILE_SHADER } from './shaders.js';

/** Told of each tile in which anything was drawn. Rows count from the bottom. */
export type TileListener = (column: number, row: number, ops: number, fragments: number, picked: number) => void;

type VertexArrays = Pick<Gl, 'createVertexArray' | 'bindVertexArray'>;
const VERTEX_ARRAY_BINDING = 0x85b5;

function vertexArraysOf({ gl, isWebGl2 }: Context): VertexArrays {
  const extension = isWebGl2 ? null : gl.getExtension('OES_vertex_array_object');
  if (!extension) return gl;
  return {
    createVertexArray: () => extension.createVertexArrayOES(),
    bindVertexArray: (array) => extension.bindVertexArrayOES(array),
  };
}

/** Sums a float target on the GPU, since a script would take far longer over its pixels. */
export class TileReader {
  readonly #context: Context;
  readonly #queries: OcclusionQueries;
  readonly #program: WebGLProgram;
  readonly #sizeAndSide: WebGLUniformLocation | null;
  readonly #arrays: VertexArrays;
  readonly #triangle: WebGLVertexArrayObject;

  constructor(context: Context, queries: OcclusionQueries) {
    const { gl } = context;
    this.#context = context;
    this.#queries = queries;
    this.#program = link(gl, COVER_SHADER, TILE_SHADER, [['corner', 0]]);
    this.#sizeAndSide = gl.getUniformLocation(this.#program, 'sizeAndSide');
    this.#arrays = vertexArraysOf(context);
    this.#triangle = this.#arrays.createVertexArray();
    Overrides.during(context, (state) => {
      this.#bindTriangle(state);
      state.bind('Buffer', gl.ARRAY_BUFFER, gl.ARRAY_BUFFER_BINDING, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
      gl.enableVertexAttribArray(0);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    });
  }

  /** Reads the tiles that `drawn` touches, and clears them. `drawn` lies within the target. */
  take(scratch: Scratch, sums: Sums, drawn: Box, listener: TileListener): void {
    const { gl } = this.#context;
    const { side, columns, rows } = tilesOf(sums);
    const [left, bottom] = [Math.floor(drawn[0] / side), Math.floor(drawn[1] / side)];
    const width = Math.ceil((drawn[0] + drawn[2]) / side) - left;
    const height = Math.ceil((drawn[1] + drawn[3]) / side) - bottom;
    const tiles = scratch.sums('tiles', { width: columns, height: rows });
    const values = new Float32Array(width * height * 4);

    Overrides.during(this.#context, (state) => {
      this.#queries.pause(gl, state);
      state.turn(false, gl.BLEND, gl.CULL_FACE, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD);
      state.set('colorMask', true, true, true, true);
      state.framebuffer(tiles.framebuffer);
      state.viewport(left, bottom, width, height);
      state.program(this.#program);
      this.#bindTriangle(state);
      this.#bindSums(state, sums);
      gl.uniform3f(this.#sizeAndSide, sums.width, sums.height, side);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      this.#packPlainly(state);
      gl.readPixels(left, bottom, width, height, gl.RGBA, gl.FLOAT, values);

      gl.bindFramebuffer(gl.FRAMEBUFFER, sums.framebuffer);
      state.turn(true, gl.SCISSOR_TEST);
      state.set('scissor', ...drawn);
      state.set('clearColor', 0, 0, 0, 0);
      gl.clear(gl.COLOR_BUFFER_BIT);
    });

    // Unoptimised script compares integers far faster than floats, and most tiles are empty.
    const bits = new Int32Array(values.buffer);
    for (let at = 0, end = bits.length; at < end; at += 4) {
      if (bits[at] === 0 && bits[at + 2] === 0 && bits[at + 1] === 0) continue;
      const ops = (values[at] as number) + (values[at + 1] as number) * SPLIT;
      const column = (at >> 2) % width;
      const row = ((at >> 2) - column) / width;
      listener(left + column, bottom + row, ops, values[at + 2] as number, values[at + 3] as number);
    }
  }

  #bindTriangle(state: Overrides): void {
    const before = this.#context.gl.getParameter(VERTEX_ARRAY_BINDING);
    this.#arrays.bindVertexArray(this.#triangle);
    state.afterwards(() => this.#arrays.bindVertexArray(before));
  }

  #bindSums(state: Overrides, { texture }: Sums): void {
    const { gl, isWebGl2 } = this.#context;
    const unit = gl.getParameter(gl.ACTIVE_TEXTURE);
    gl.activeTexture(gl.TEXTURE0);
    state.afterwards(() => gl.activeTexture(unit));
    state.bind('Texture', gl.TEXTURE_2D, gl.TEXTURE_BINDING_2D, texture);
    if (!isWebGl2) return;
    const sampler = gl.getParameter(gl.SAMPLER_BINDING);
    gl.bindSampler(0, null);
    state.afterwards(() => gl.bindSampler(0, sampler));
  }

  #packPlainly(state: Overrides): void {
    const { gl, isWebGl2 } = this.#context;
    if (!isWebGl2) return;
    state.bind('Buffer', gl.PIXEL_PACK_BUFFER, gl.PIXEL_PACK_BUFFER_BINDING, null);
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS]) {
      const value = gl.getParameter(name);
      gl.pixelStorei(name, 0);
      state.afterwards(() => gl.pixelStorei(name, value));
    }
  }
}
