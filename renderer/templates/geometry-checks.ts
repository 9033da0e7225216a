import type { BufferGeometry } from 'three';
import { refuse } from './template-error.js';

export function morphTargetCount(geometry: BufferGeometry): number {
  return Object.values(geometry.morphAttributes)[0]?.length ?? 0;
}

/** Refuses geometry that would make the GPU read past a buffer, or spoil the bounds of a whole batch. */
export function checkGeometry(geometry: BufferGeometry, path: string): void {
  const { position } = geometry.attributes;
  if (!position) refuse(path, 'has no position attribute');
  const morphs = Object.entries(geometry.morphAttributes).flatMap(([name, targets]) =>
    targets.map((target, at) => [`${name} of morph target ${at}`, target] as const),
  );
  for (const [name, attribute] of [...Object.entries(geometry.attributes), ...morphs]) {
    if ('isInstancedBufferAttribute' in attribute) refuse(path, `${name} is an instanced attribute; remove it`);
    if (attribute.count < position.count) {
      refuse(path, `${name} holds ${attribute.count} values for ${position.count} vertices`);
    }
  }
  for (let vertex = 0; vertex < position.count; vertex++) {
    for (let axis = 0; axis < position.itemSize; axis++) {
      if (!Number.isFinite(position.getComponent(vertex, axis))) refuse(path, `position ${vertex} is not finite`);
    }
  }
  geometry.index?.array.forEach((vertex, at) => {
    if (vertex >= position.count) refuse(path, `index ${at} is ${vertex}, but there are ${position.count} vertices`);
  });
}

export function checkSkinning(geometry: BufferGeometry, joints: number, path: string): void {
  const { skinIndex, skinWeight } = geometry.attributes;
  if (skinIndex?.itemSize !== 4 || skinWeight?.itemSize !== 4) {
    refuse(path, 'a skinned mesh needs skinIndex and skinWeight attributes, of four values a vertex');
  }
  for (let vertex = 0; vertex < skinIndex.count; vertex++) {
    for (let slot = 0; slot < 4; slot++) {
      const joint = skinIndex.getComponent(vertex, slot);
      if (skinWeight.getComponent(vertex, slot) !== 0 && !(joint >= 0 && joint < joints)) {
        refuse(path, `vertex ${vertex} follows joint ${joint}, but the skeleton has ${joints}`);
      }
    }
  }
}
