import { type Material, type Matrix4, Mesh, type Object3D, ObjectSpaceNormalMap } from 'three';

/**
 * A rigid mesh of an instance. It is an ordinary mesh to raycasts, bounds and traversals; but while a batch draws it,
 * it tells every camera, shadow cameras included, that it is out of view.
 */
export class Part extends Mesh {
  /** Holds the batch that took this part when batches were last filled. */
  batchRoot: Object3D | undefined;

  override intersectsFrustum(frustum: Parameters<Mesh['intersectsFrustum']>[0]): boolean {
    // Once the root has left the scene, no render refills its batches, and none draws them.
    const batched = this.batchRoot && topOf(this.batchRoot) === topOf(this);
    return !batched && super.intersectsFrustum(frustum);
  }
}

function topOf(object: Object3D): Object3D {
  return object.parent ? topOf(object.parent) : object;
}

/** Whether an instanced draw gives the picture that the part would give alone. */
export function canBatch(part: Part, batchTransparent: boolean): part is Part & { material: Material } {
  const { material } = part;
  return (
    !Array.isArray(material) &&
    (batchTransparent || !material.transparent) &&
    !needsOwnMatrix(material) &&
    part.frustumCulled &&
    part.morphTargetInfluences === undefined &&
    part.onBeforeRender === Mesh.prototype.onBeforeRender &&
    part.onAfterRender === Mesh.prototype.onAfterRender &&
    part.customDepthMaterial === undefined &&
    part.customDistanceMaterial === undefined &&
    !isSheared(part.matrixWorld)
  );
}

/** These shaders read the object's own matrix, or may, and an instanced draw has only one. */
function needsOwnMatrix(material: Material): boolean {
  return (
    'isShaderMaterial' in material ||
    ('transmission' in material && material.transmission !== 0) ||
    ('normalMapType' in material && material.normalMapType === ObjectSpaceNormalMap)
  );
}

/** The square of the largest cosine between two axes that still counts as a right angle. */
const SQUARE_ENOUGH = 1e-6;

/** three's instancing shader transforms normals correctly only when the axes are at right angles. */
function isSheared({ elements: e }: Matrix4): boolean {
  const xx = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
  const yy = e[4] * e[4] + e[5] * e[5] + e[6] * e[6];
  const zz = e[8] * e[8] + e[9] * e[9] + e[10] * e[10];
  const xy = e[0] * e[4] + e[1] * e[5] + e[2] * e[6];
  const xz = e[0] * e[8] + e[1] * e[9] + e[2] * e[10];
  const yz = e[4] * e[8] + e[5] * e[9] + e[6] * e[10];
  return xy * xy > SQUARE_ENOUGH * xx * yy || xz * xz > SQUARE_ENOUGH * xx * zz || yz * yz > SQUARE_ENOUGH * yy * zz;
}
