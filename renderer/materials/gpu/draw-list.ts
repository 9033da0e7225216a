import { isMirrored } from '../../common/mirroring.js';
import { MaterialError } from '../material-error.js';
import type { SceneObject } from './frame.js';
import type { MaterialBindings } from './material-bindings.js';
import type { Mesh, MeshBuffers, Submesh } from './mesh.js';
import { isNumbers } from './number-list.js';

export interface Draw {
  objectIndex: number;
  mesh: MeshBuffers;
  submesh: Submesh;
  material: MaterialBindings;
  cullMode: GPUCullMode;
  frontFace: GPUFrontFace;
}

function refuse(objectIndex: number, { name }: SceneObject, problem: string): never {
  throw new MaterialError(`Object ${objectIndex}${name ? ` ("${name}")` : ''}: ${problem}.`);
}

/** What a material needs and a mesh lacks, in words. */
function lacking({ state }: MaterialBindings, { attributes }: MeshBuffers): string {
  let names = '';
  for (const name of state.program.attributes) {
    if (!attributes.has(name)) names += names ? ` and ${name}` : name;
  }
  return names;
}

/**
 * Resolves every slot without touching the GPU, so that a frame which fails leaves the last picture standing. It refills
 * `draws`, whose records it reuses, and returns the number of missing slots.
 */
export function listDraws(
  draws: Draw[],
  objects: readonly SceneObject[],
  meshes: ReadonlyMap<Mesh, MeshBuffers>,
  materials: ReadonlyMap<string, MaterialBindings>,
): number {
  let count = 0;
  let missingSlots = 0;
  let objectIndex = -1;
  for (const object of objects) {
    objectIndex++;
    const mesh =
      meshes.get(object.mesh) ?? refuse(objectIndex, object, 'its mesh was removed, or is not from this renderer');
    if (!isNumbers(object.transform, 16)) refuse(objectIndex, object, 'its transform must be 16 finite numbers');
    const frontFace = isMirrored(object.transform) ? 'cw' : 'ccw';
    for (const submesh of mesh.submeshes) {
      const id = object.materials[submesh.slot];
      if (id === undefined || id === null) {
        missingSlots++;
        continue;
      }
      const material =
        materials.get(id) ??
        refuse(objectIndex, object, `slot ${submesh.slot} names the unknown instance "${id}". Add it with setInstance`);
      const { definition } = material.state;
      const attributes = lacking(material, mesh);
      if (attributes) {
        refuse(
          objectIndex,
          object,
          `mesh "${object.mesh.name}" lacks ${attributes}, which instance "${id}" of master "${definition.name}" in slot ${submesh.slot} needs`,
        );
      }
      if (submesh.count === 0) continue;
      const cullMode = definition.doubleSided ? 'none' : 'back';
      const draw = draws[count++];
      if (draw) {
        draw.objectIndex = objectIndex;
        draw.mesh = mesh;
        draw.submesh = submesh;
        draw.material = material;
        draw.cullMode = cullMode;
        draw.frontFace = frontFace;
      } else draws.push({ objectIndex, mesh, submesh, material, cullMode, frontFace });
    }
  }
  draws.length = count;
  return missingSlots;
}
