import type { BufferGeometry } from 'three';
import { checkSkinning, morphTargetCount } from './geometry-checks.js';
import { checkHierarchy } from './hierarchy.js';
import type { Resources } from './resources.js';
import type { MeshEntry, Template, Track } from './template.js';
import { itemAt, refuse } from './template-error.js';

const KINDS = ['groups', 'meshes', 'cameras', 'lights', 'bones'] as const;
const VALUE_SIZES = { position: 3, rotation: 4, scale: 3 };

/** Refuses a template whose indices, handles or lengths do not fit together. */
export function checkTemplate(template: Template, resources: Resources): void {
  const { objects } = template;
  objects.forEach(({ parent }, at) => {
    if (typeof parent === 'number') itemAt(objects, parent, 'objects', `objects[${at}].parent`);
  });
  checkHierarchy(
    objects.map(({ parent }) => parent),
    'objects',
  );
  checkKinds(template);
  checkSkeletons(template);
  template.cameras.forEach(({ near, far }, at) => {
    if (far <= near) refuse(`cameras[${at}].far`, `${far} must be more than near, which is ${near}`);
  });

  const morphTargets = new Map<number, number>();
  template.meshes.forEach((mesh, at) => {
    const { geometry } = resources.of(mesh, at);
    checkMesh(template, mesh, geometry, `meshes[${at}]`);
    morphTargets.set(mesh.object, morphTargetCount(geometry));
  });
  template.animations.forEach(({ tracks }, animation) => {
    tracks.forEach((track, at) => {
      const path = `animations[${animation}].tracks[${at}]`;
      itemAt(objects, track.object, 'objects', `${path}.object`);
      checkTrack(track, morphTargets.get(track.object) ?? 0, path);
    });
  });
}

/** Every object appears in exactly one of the lists of kinds. */
function checkKinds(template: Template): void {
  const owners = new Map<number, string>();
  for (const kind of KINDS) {
    template[kind].forEach(({ object }, at) => {
      const path = `${kind}[${at}]`;
      itemAt(template.objects, object, 'objects', `${path}.object`);
      if (owners.has(object)) refuse(`${path}.object`, `object ${object} already appears as ${owners.get(object)}`);
      owners.set(object, path);
    });
  }
  const orphan = template.objects.findIndex((_, at) => !owners.has(at));
  if (orphan >= 0) refuse(`objects[${orphan}]`, `must appear in one of ${KINDS.join(', ')}`);
}

function checkSkeletons({ bones, skeletons }: Template): void {
  const boneObjects = new Set(bones.map(({ object }) => object));
  skeletons.forEach(({ joints, inverseBindMatrices }, skeleton) => {
    const seen = new Set<number>();
    joints.forEach((joint, at) => {
      const path = `skeletons[${skeleton}].joints[${at}]`;
      if (!boneObjects.has(joint)) refuse(path, `object ${joint} is not listed in bones`);
      if (seen.has(joint)) refuse(path, `object ${joint} is already a joint of this skeleton`);
      seen.add(joint);
    });
    if (inverseBindMatrices.length !== joints.length) {
      const problem = `holds ${inverseBindMatrices.length} matrices for ${joints.length} joints`;
      refuse(`skeletons[${skeleton}].inverseBindMatrices`, problem);
    }
  });
}

function checkMesh(template: Template, mesh: MeshEntry, geometry: BufferGeometry, path: string): void {
  if (mesh.skeleton !== undefined) {
    const { joints } = itemAt(template.skeletons, mesh.skeleton, 'skeletons', `${path}.skeleton`);
    checkSkinning(geometry, joints.length, `${path}.geometry`);
  }
  const targets = morphTargetCount(geometry);
  if (mesh.weights && mesh.weights.length !== targets) {
    refuse(`${path}.weights`, `holds ${mesh.weights.length} weights for ${targets} morph targets`);
  }
}

function checkTrack({ object, property, interpolation, times, values }: Track, targets: number, path: string): void {
  const size = property === 'weights' ? targets : VALUE_SIZES[property];
  if (size === 0) refuse(`${path}.property`, `object ${object} has no morph targets to weigh`);
  const unordered = times.findIndex((time, at) => time < (times[at - 1] ?? 0));
  if (unordered >= 0) refuse(`${path}.times[${unordered}]`, 'is earlier than the key before it');
  const needed = times.length * size * (interpolation === 'cubic' ? 3 : 1);
  if (values.length !== needed) {
    refuse(
      `${path}.values`,
      `holds ${values.length} numbers, but ${times.length} ${interpolation} keys need ${needed}`,
    );
  }
}
