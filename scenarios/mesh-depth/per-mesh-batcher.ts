import type { BatcherHost, Mesh, MeshDrawer, MeshView } from '../../renderer/mesh/index.js';
import { MeshProgram } from '../../renderer/mesh/mesh-program.js';

/** The control: each mesh sets up depth for itself, clears it, and puts the 2D state back. */
export class PerMeshBatcher implements MeshDrawer {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: MeshProgram;

  constructor(host: BatcherHost) {
    this.#gl = host.gl;
    this.#program = new MeshProgram(host);
  }

  setView(view: MeshView): void {
    this.#program.setView(view);
  }

  bind(): void {
    this.#program.use();
  }

  draw(mesh: Mesh): void {
    const gl = this.#gl;
    gl.enable(gl.DEPTH_TEST);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#program.draw(mesh);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    gl.disable(gl.DEPTH_TEST);
  }

  dispose(): void {
    this.#program.dispose();
  }
}
