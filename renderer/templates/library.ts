import { type BufferGeometry, type Group, type Material, Mesh, type Object3D, REVISION } from 'three';
import { Batcher } from './batcher.js';
import { TemplateInstance } from './instance.js';
import { createObjects } from './objects.js';
import { Resources } from './resources.js';
import {
  type GeometryHandle,
  type Handle,
  type MaterialHandle,
  parseTemplate,
  type Template,
  type TemplateData,
} from './template.js';
import { errorIn, refuse } from './template-error.js';
import { checkTemplate } from './validation.js';

export interface LibraryOptions {
  /** Draws transparent meshes instanced too, at the price of their back-to-front order. Default false. */
  batchTransparent?: boolean;
}

/** Owns shared geometries and materials, and draws the instances of templates that use them. */
export class TemplateLibrary {
  /** Add this to the scene. It holds the instanced draws, and by default the instances. */
  readonly root: Group;
  readonly #batcher: Batcher;
  readonly #resources = new Resources();
  readonly #defined = new WeakMap<TemplateData, Template>();
  readonly #instances = new Map<Object3D, TemplateInstance>();
  #disposed = false;

  constructor({ batchTransparent = false }: LibraryOptions = {}) {
    // Without this method, every batched mesh would be drawn a second time, in silence.
    if (!Mesh.prototype.intersectsFrustum) refuse('TemplateLibrary', `three r${REVISION} is too old; install 0.188`);
    this.#batcher = new Batcher(batchTransparent);
    this.root = this.#batcher.root;
  }

  get instances(): TemplateInstance[] {
    return [...this.#instances.values()];
  }

  /** Takes the geometry over. three uploads it once, for its first draw. The same geometry gives the same handle. */
  addGeometry(geometry: BufferGeometry): GeometryHandle {
    this.#checkAlive('addGeometry');
    return this.#resources.addGeometry(geometry);
  }

  /** Takes the material over, with its textures. The same material gives the same handle. */
  addMaterial(material: Material): MaterialHandle {
    this.#checkAlive('addMaterial');
    return this.#resources.addMaterial(material);
  }

  /** Checks the data once, and returns a frozen copy that `instantiate` need not check again. */
  define(data: TemplateData): Template {
    this.#checkAlive('define');
    try {
      const template = parseTemplate(data);
      checkTemplate(template, this.#resources);
      this.#defined.set(template, template);
      return template;
    } catch (cause) {
      throw errorIn(data?.name ? `template ${JSON.stringify(data.name)}` : 'template', cause);
    }
  }

  /** Makes an instance under `parent`. It uploads no geometry. */
  instantiate(data: TemplateData, parent: Object3D = this.root): TemplateInstance {
    this.#checkAlive('instantiate');
    const template = this.#defined.get(data) ?? this.define(data);
    const made = createObjects(template, this.#resources);
    parent.add(made.root);
    const instance = new TemplateInstance(template, made, () => {
      this.#instances.delete(made.root);
      this.#batcher.remove(made.root);
    });
    this.#instances.set(made.root, instance);
    this.#batcher.add(made.root, made.parts);
    return instance;
  }

  /** The nearest instance that holds an object, such as one that a ray hit. */
  instanceOf(object: Object3D): TemplateInstance | undefined {
    return this.#instances.get(object) ?? (object.parent ? this.instanceOf(object.parent) : undefined);
  }

  /** Advances the animation of every instance. */
  update(seconds: number): void {
    if (!Number.isFinite(seconds)) refuse('update', `expected the seconds since the last call, not ${seconds}`);
    for (const { mixer } of this.#instances.values()) mixer.update(seconds);
  }

  /** Frees geometries and materials. If an instance still uses one of them, none is freed. */
  release(handles: readonly Handle[]): void {
    const leaving = new Set(handles);
    for (const { name, meshes } of new Set(this.instances.map(({ template }) => template))) {
      const used = meshes.flatMap(({ geometry, material }) => [geometry, material]).find((each) => leaving.has(each));
      if (used) refuse('release', `${used} is in use by template ${JSON.stringify(name)}; remove its instances first`);
    }
    this.#resources.release(handles);
  }

  /** Removes every instance and frees everything. Idempotent. */
  dispose(): void {
    this.#disposed = true;
    for (const instance of this.instances) instance.remove();
    this.#resources.release(this.#resources.handles);
    this.root.removeFromParent();
  }

  #checkAlive(method: string): void {
    if (this.#disposed) refuse(method, 'this library was disposed; make a new one');
  }
}
