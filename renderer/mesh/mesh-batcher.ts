import type { Batcher, BatcherHost } from './batcher.js';
import { type Mesh, MeshProgram, type MeshView } from './mesh-program.js';

/** What the renderer needs of a mesh batcher. */
export interface MeshDrawer extends Batcher {
  /** Sets the camera and the light for the meshes drawn from now on. The values are copied. */
  setView(view: MeshView): void;
  /** Called by the renderer, while this batcher is bound. */
  draw(mesh: Mesh): void;
  dispose(): void;
}

/** Owns the GL state of meshes, and clears a target's depth once in each pass that draws any. */
export class MeshBatcher implements MeshDrawer {
  readonly #host: BatcherHost;
  readonly #program: MeshProgram;
  readonly #stopListening: () => void;
  /** The targets whose depth belongs to their current pass. The context stands for the screen. */
  readonly #cleared = new WeakSet<object>();

  constructor(host: BatcherHost) {
    this.#host = host;
    this.#program = new MeshProgram(host);
    this.#stopListening = host.onPass(() => this.#cleared.delete(host.target ?? host.gl));
  }

  setView(view: MeshView): void {
    this.#program.setView(view);
  }

  bind(): void {
    const { gl } = this.#host;
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    this.#program.use();
  }

  unbind(): void {
    const { gl } = this.#host;
    gl.disable(gl.DEPTH_TEST);
    gl.depthMask(false);
    gl.enable(gl.BLEND);
  }

  draw(mesh: Mesh): void {
    const { gl, target } = this.#host;
    // Not in bind(): a scene of meshes alone binds once, and would keep the first frame's depth for ever.
    if (!this.#cleared.has(target ?? gl)) {
      gl.clear(gl.DEPTH_BUFFER_BIT);
      this.#cleared.add(target ?? gl);
    }
    this.#program.draw(mesh);
  }

  dispose(): void {
    this.#stopListening();
    this.#program.dispose();
  }
}
