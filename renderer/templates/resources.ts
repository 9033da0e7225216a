import { type BufferGeometry, type Material, ShaderMaterial, Texture } from 'three';
import { checkGeometry } from './geometry-checks.js';
import type { GeometryHandle, Handle, MaterialHandle, MeshEntry } from './template.js';
import { refuse } from './template-error.js';

/** Counted across libraries, so that one library's handle never means something else in another. */
let handlesMade = 0;
const UNKNOWN = 'is not in this library: it was released, or belongs to another';

/** The geometries and materials of one library, by handle. */
export class Resources {
  readonly #geometries = new Map<Handle, BufferGeometry>();
  readonly #materials = new Map<Handle, Material>();
  readonly #numbers = new WeakMap<object, number>();

  addGeometry(geometry: BufferGeometry): GeometryHandle {
    if (!geometry?.isBufferGeometry) refuse('addGeometry', 'expected a BufferGeometry');
    const handle = `geometry-${this.#numberOf(geometry)}` as const;
    if (this.#geometries.has(handle)) return handle;
    checkGeometry(geometry, geometry.name ? `geometry ${JSON.stringify(geometry.name)}` : 'geometry');
    this.#geometries.set(handle, geometry);
    return handle;
  }

  addMaterial(material: Material): MaterialHandle {
    if (!material?.isMaterial) refuse('addMaterial', 'expected one Material');
    const handle = `material-${this.#numberOf(material)}` as const;
    this.#materials.set(handle, material);
    return handle;
  }

  /** What the handles of `meshes[at]` stand for. */
  of({ geometry, material }: MeshEntry, at: number): { geometry: BufferGeometry; material: Material } {
    return {
      geometry: this.#geometries.get(geometry) ?? refuse(`meshes[${at}].geometry`, `${geometry} ${UNKNOWN}`),
      material: this.#materials.get(material) ?? refuse(`meshes[${at}].material`, `${material} ${UNKNOWN}`),
    };
  }

  get handles(): Handle[] {
    return [...this.#geometries.keys(), ...this.#materials.keys()];
  }

  /** A texture goes with the last material that holds it. */
  release(handles: readonly Handle[]): void {
    const textures = new Set(handles.flatMap((handle) => texturesOf(this.#materials.get(handle))));
    for (const handle of handles) {
      for (const store of [this.#geometries, this.#materials]) {
        store.get(handle)?.dispose();
        store.delete(handle);
      }
    }
    for (const kept of [...this.#materials.values()].flatMap(texturesOf)) textures.delete(kept);
    for (const texture of textures) texture.dispose();
  }

  #numberOf(resource: object): number {
    const number = this.#numbers.get(resource) ?? ++handlesMade;
    this.#numbers.set(resource, number);
    return number;
  }
}

function texturesOf(material: Material | undefined): Texture[] {
  const uniforms = material instanceof ShaderMaterial ? Object.values(material.uniforms) : [];
  return [...Object.values(material ?? {}), ...uniforms.flatMap(({ value }) => value)].filter(
    (value) => value instanceof Texture && !value.isRenderTargetTexture,
  );
}
