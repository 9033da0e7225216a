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

/** Resolves every slot without touching the GPU, so that a frame which fails leaves the last picture standing. */
export function listDraws(
  objects: readonly SceneObject[],
  meshes: ReadonlyMap<Mesh, MeshBuffers>,
  materials: ReadonlyMap<string, MaterialBindings>,
): { draws: Draw[]; missingSlots: number } {
  const draws: Draw[] = [];
  let missingSlots = 0;
  for (const [objectIndex, object] of objects.entries()) {
    const refuse = (problem: string): never => {
      throw new MaterialError(`Object ${objectIndex}${object.name ? ` ("${object.name}")` : ''}: ${problem}.`);
    };
    const mesh = meshes.get(object.mesh) ?? refuse('its mesh was removed, or is not from this renderer');
    if (!isNumbers(object.transform, 16)) refuse('its transform must be 16 finite numbers');
    const frontFace = isMirrored(object.transform) ? 'cw' : 'ccw';
    for (const submesh of mesh.submeshes) {
      const id = object.materials[submesh.slot];
      if (id === undefined || id === null) {
        missingSlots++;
        continue;
      }
      const material =
        materials.get(id) ?? refuse(`slot ${submesh.slot} names the unknown instance "${id}". Add it with setInstance`);
      const { program, definition } = material.state;
      const lacking = program.attributes.filter((name) => !mesh.attributes.has(name));
      if (lacking.length > 0) {
        refuse(
          `mesh "${object.mesh.name}" lacks ${lacking.join(' and ')}, which instance "${id}" of master "${definition.name}" in slot ${submesh.slot} needs`,
        );
      }
      const cullMode = definition.doubleSided ? 'none' : 'back';
      if (submesh.count > 0) draws.push({ objectIndex, mesh, submesh, material, cullMode, frontFace });
    }
  }
  return { draws, missingSlots };
}
