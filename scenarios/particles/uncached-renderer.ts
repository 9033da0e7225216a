import type { ParticleSystem, ParticleView } from '../../renderer/particles/index.js';
import {
  CORNERS_PER_PARTICLE,
  createCornerBuffer,
  FLOATS_PER_PARTICLE,
  setAttributes,
} from '../../renderer/particles/layout.js';
import { ParticleProgram } from '../../renderer/particles/program.js';

/** The control: each system makes, fills and deletes its buffer and vertex array in every frame. */
export class UncachedRenderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: ParticleProgram;
  readonly #corners: WebGLBuffer;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#program = new ParticleProgram(gl);
    this.#corners = createCornerBuffer(gl);
  }

  draw(systems: Iterable<ParticleSystem>, view: ParticleView): void {
    const gl = this.#gl;
    this.#program.use(view);
    for (const { data, live } of systems) {
      if (live === 0) continue;
      const vertexArray = gl.createVertexArray();
      const instances = gl.createBuffer();
      gl.bindVertexArray(vertexArray);
      setAttributes(gl, this.#corners, instances);
      gl.bufferData(gl.ARRAY_BUFFER, data.subarray(0, live * FLOATS_PER_PARTICLE), gl.STREAM_DRAW);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, CORNERS_PER_PARTICLE, live);
      gl.deleteVertexArray(vertexArray);
      gl.deleteBuffer(instances);
    }
  }

  dispose(): void {
    this.#program.dispose();
    this.#gl.deleteBuffer(this.#corners);
  }
}
