import { type Material, stateOf } from '../material.js';
import { MaterialError } from '../material-error.js';
import { Attachments, type TargetState, targetState } from './attachments.js';
import { DefaultResources } from './default-resources.js';
import { type Draw, listDraws } from './draw-list.js';
import type { Frame, FrameReport } from './frame.js';
import { MaterialBindings } from './material-bindings.js';
import { type Mesh, type MeshBuffers, type MeshData, uploadMesh } from './mesh.js';
import { PipelineCache, sharePipeline } from './pipeline-cache.js';
import { OBJECT_BYTES, SceneBindings } from './scene-bindings.js';

/** Draws meshes with material instances. The device, and every texture and sampler passed in, stay the caller's. */
export class MaterialRenderer {
  readonly #device: GPUDevice;
  readonly #scene: SceneBindings;
  readonly #pipelines: PipelineCache;
  readonly #defaults: DefaultResources;
  readonly #attachments: Attachments;
  readonly #meshes = new Map<Mesh, MeshBuffers>();
  readonly #materials = new Map<string, MaterialBindings>();
  readonly #draws: Draw[] = [];
  readonly #dynamicOffset = [0];
  #disposed = false;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#scene = new SceneBindings(device);
    this.#pipelines = new PipelineCache(device, this.#scene.layout);
    this.#defaults = new DefaultResources(device);
    this.#attachments = new Attachments(device);
  }

  createMesh(data: MeshData): Mesh {
    this.#checkAlive();
    const mesh = { name: data.name ?? 'unnamed' };
    this.#meshes.set(mesh, uploadMesh(this.#device, mesh.name, data));
    return mesh;
  }

  removeMesh(mesh: Mesh): void {
    const buffers = this.#meshes.get(mesh);
    buffers?.vertices.destroy();
    buffers?.indices?.buffer.destroy();
    this.#meshes.delete(mesh);
  }

  /** Gives a material the id that scene objects bind to their slots, replacing whichever had it. */
  setInstance(id: string, material: Material): void {
    this.#checkAlive();
    const state = stateOf(material);
    if (this.#materials.get(id)?.state === state) return;
    this.removeInstance(id);
    this.#materials.set(id, new MaterialBindings(this.#device, this.#defaults, id, state));
  }

  removeInstance(id: string): void {
    this.#materials.get(id)?.dispose();
    this.#materials.delete(id);
  }

  /** Builds the pipelines that these objects will need in the background, so that their first frame does not hitch. */
  async prepare({ target, objects }: Pick<Frame, 'target' | 'objects'>): Promise<void> {
    this.#checkAlive();
    const state = targetState(target);
    const draws: Draw[] = [];
    listDraws(draws, objects, this.#meshes, this.#materials);
    await Promise.all(draws.map((draw) => this.#pipelines.prepare(draw, state)));
  }

  /** Clears the target, draws and submits. When it throws a `MaterialError`, nothing was submitted. */
  render(frame: Frame): FrameReport {
    this.#checkAlive();
    const target = targetState(frame.target);
    const draws = this.#draws;
    const missingSlots = listDraws(draws, frame.objects, this.#meshes, this.#materials);
    const sceneGroup = this.#scene.update(frame);
    const batches = this.#groupByPipeline(draws, target);

    const encoder = this.#device.createCommandEncoder();
    const pass = encoder.beginRenderPass(this.#attachments.pass(frame.target, frame.background ?? [0, 0, 0]));
    let previous: Draw | undefined;
    for (const [pipeline, batch] of batches) {
      pass.setPipeline(pipeline);
      for (const draw of batch) {
        if (draw.objectIndex !== previous?.objectIndex) {
          this.#dynamicOffset[0] = draw.objectIndex * OBJECT_BYTES;
          pass.setBindGroup(0, sceneGroup, this.#dynamicOffset);
        }
        this.#encode(pass, draw, previous);
        previous = draw;
      }
    }
    pass.end();
    this.#device.queue.submit([encoder.finish()]);
    return { draws: draws.length, missingSlots };
  }

  /** Destroys every buffer and texture that the renderer made. Calling it again does nothing. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    for (const mesh of this.#meshes.keys()) this.removeMesh(mesh);
    for (const id of this.#materials.keys()) this.removeInstance(id);
    this.#scene.dispose();
    this.#defaults.dispose();
    this.#attachments.dispose();
    this.#pipelines.clear();
    this.#draws.length = 0;
  }

  /** Surfaces are opaque, so draws may be grouped; within a pipeline they keep the caller's order. */
  #groupByPipeline(draws: readonly Draw[], target: TargetState): Map<GPURenderPipeline, Draw[]> {
    const batches = new Map<GPURenderPipeline, Draw[]>();
    let batch: Draw[] | undefined;
    for (const draw of draws) {
      // A look-up builds its key as a string, which a run of like draws need not do again.
      if (!batch?.[0] || !sharePipeline(batch[0], draw)) {
        const pipeline = this.#pipelines.pipeline(draw, target);
        batch = batches.get(pipeline) ?? [];
        batches.set(pipeline, batch);
      }
      batch.push(draw);
    }
    return batches;
  }

  #encode(pass: GPURenderPassEncoder, { material, mesh, submesh }: Draw, previous?: Draw): void {
    if (material !== previous?.material) {
      pass.setBindGroup(1, material.update(this.#pipelines.shader(material.state.program).materialLayout));
    }
    if (mesh !== previous?.mesh) {
      pass.setVertexBuffer(0, mesh.vertices);
      if (mesh.indices) pass.setIndexBuffer(mesh.indices.buffer, mesh.indices.format);
    }
    if (mesh.indices) pass.drawIndexed(submesh.count, 1, submesh.first);
    else pass.draw(submesh.count, 1, submesh.first);
  }

  #checkAlive(): void {
    if (this.#disposed) throw new MaterialError('This MaterialRenderer was disposed. Create another.');
  }
}
