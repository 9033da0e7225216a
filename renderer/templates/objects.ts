import {
  Bone,
  Color,
  DirectionalLight,
  Group,
  type Light,
  Matrix4,
  type Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Skeleton,
  SkinnedMesh,
  SpotLight,
  Vector3,
} from 'three';
import { Part } from './part.js';
import type { Resources } from './resources.js';
import type { CameraEntry, LightEntry, Template } from './template.js';
import { itemAt } from './template-error.js';

/** One instance's three.js objects. */
export interface SceneObjects {
  root: Group;
  objects: Object3D[];
  parts: Part[];
  cameras: (PerspectiveCamera | OrthographicCamera)[];
  lights: Light[];
  skeletons: Skeleton[];
}

/** Builds the objects of a checked template. It touches neither the GPU nor the library. */
export function createObjects(template: Template, resources: Resources): SceneObjects {
  const objects = new Array<Object3D>(template.objects.length);
  const place = <Made extends Object3D>(entry: { object: number }, made: Made): Made => {
    objects[entry.object] = made;
    return made;
  };
  for (const entry of template.groups) place(entry, new Group());
  const bones = new Map(template.bones.map((entry) => [entry.object, place(entry, new Bone())]));
  const cameras = template.cameras.map((entry) => place(entry, createCamera(entry)));
  const lights = template.lights.map((entry) => place(entry, createLight(entry)));
  const skeletons = template.skeletons.map(
    ({ joints, inverseBindMatrices }) =>
      new Skeleton(
        joints.flatMap((joint) => bones.get(joint) ?? []),
        inverseBindMatrices.map((matrix) => new Matrix4().fromArray(matrix)),
      ),
  );
  const meshes = template.meshes.map((entry, at) => {
    const { geometry, material } = resources.of(entry, at);
    const skeleton = entry.skeleton === undefined ? undefined : skeletons[entry.skeleton];
    const mesh = skeleton ? skin(new SkinnedMesh(geometry, material), skeleton) : new Part(geometry, material);
    mesh.castShadow = entry.castShadow;
    mesh.receiveShadow = entry.receiveShadow;
    if (entry.weights?.length) mesh.morphTargetInfluences = [...entry.weights];
    return place(entry, mesh);
  });

  const root = new Group();
  root.name = template.name;
  template.objects.forEach(({ name, parent, position, rotation, scale, pivot, userData }, at) => {
    const object = itemAt(objects, at, 'objects', 'template');
    object.name = name;
    object.position.fromArray(position);
    object.quaternion.fromArray(rotation);
    object.scale.fromArray(scale);
    if (pivot) object.pivot = new Vector3(...pivot);
    if (userData) object.userData = structuredClone(userData);
    (objects[parent ?? -1] ?? root).add(object);
  });
  return { root, objects, parts: meshes.filter((mesh) => mesh instanceof Part), cameras, lights, skeletons };
}

function skin(mesh: SkinnedMesh, skeleton: Skeleton): SkinnedMesh {
  mesh.bind(skeleton, new Matrix4());
  // three takes a skinned mesh's bounds once, and would cull one whose bones have carried it into view.
  mesh.frustumCulled = false;
  return mesh;
}

function createCamera(entry: CameraEntry): PerspectiveCamera | OrthographicCamera {
  if (entry.type === 'perspective') return new PerspectiveCamera(entry.fov, entry.aspect, entry.near, entry.far);
  const { width, height, near, far } = entry;
  return new OrthographicCamera(-width / 2, width / 2, height / 2, -height / 2, near, far);
}

function createLight(entry: LightEntry): Light {
  const color = new Color().fromArray(entry.color);
  if (entry.type === 'point') return new PointLight(color, entry.intensity, entry.range);
  const light =
    entry.type === 'spot'
      ? new SpotLight(color, entry.intensity, entry.range, entry.angle, entry.penumbra)
      : new DirectionalLight(color, entry.intensity);
  light.target.position.set(0, 0, -1);
  return light.add(light.target);
}
