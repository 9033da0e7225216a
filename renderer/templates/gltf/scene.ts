import {
  Bone,
  DirectionalLight,
  Light,
  Mesh,
  type Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  SkinnedMesh,
  SpotLight,
} from 'three';
import type { MeshEntry, Template } from '../template.js';
import { refuse } from '../template-error.js';
import { type NodeAnimation, retarget } from './animations.js';
import type { GltfDocument } from './document.js';
import { nodeOf, untagged } from './node-tags.js';

/** An object of the loaded scene, and the glTF node that it is, or is a piece of. */
export interface Placed {
  source: Object3D;
  parent: number | undefined;
  node: number;
}

export interface LoadedFile {
  document: GltfDocument;
  animations: NodeAnimation[];
  share(mesh: Mesh, path: string): Pick<MeshEntry, 'geometry' | 'material'>;
}

/** Describes one scene that three loaded, as plain data. */
export function describeScene(scene: Object3D, file: LoadedFile): Template {
  const placed = flatten(scene);
  const objectOfNode = new Map(placed.flatMap(({ source, node }, at) => (nodeOf(source) === node ? [[node, at]] : [])));
  const template: Template = {
    name: scene.name,
    objects: placed.map(describeObject),
    groups: [],
    meshes: [],
    cameras: [],
    lights: [],
    bones: [],
    skeletons: [],
    animations: retarget(file.animations, placed),
  };

  const skeletonOfSkin = new Map<number, number>();
  function skeletonOf(mesh: Mesh, node: number): number | undefined {
    const skin = file.document.nodes?.[node]?.skin;
    if (skin === undefined) return undefined;
    if (!(mesh instanceof SkinnedMesh)) refuse(`nodes[${node}].skin`, 'its mesh has no JOINTS_0 and WEIGHTS_0');
    if (!skeletonOfSkin.has(skin)) {
      const joints = (file.document.skins?.[skin]?.joints ?? []).map(
        (joint, at) => objectOfNode.get(joint) ?? refuse(`skins[${skin}].joints[${at}]`, "is not in its mesh's scene"),
      );
      const inverseBindMatrices = mesh.skeleton.boneInverses.map((matrix) => matrix.toArray());
      skeletonOfSkin.set(skin, template.skeletons.push({ joints, inverseBindMatrices }) - 1);
    }
    return skeletonOfSkin.get(skin);
  }

  placed.forEach(({ source, node }, object) => {
    if (source instanceof Mesh) {
      const { castShadow, receiveShadow, morphTargetInfluences: weights } = source;
      const handles = file.share(source, `nodes[${node}].mesh`);
      const skeleton = skeletonOf(source, node);
      template.meshes.push({ object, ...handles, skeleton, weights, castShadow, receiveShadow });
    } else if (source instanceof Bone) template.bones.push({ object });
    else if (source instanceof Light) template.lights.push(describeLight(source, object, node));
    else if (source instanceof PerspectiveCamera) {
      const { fov, aspect, near, far } = source;
      template.cameras.push({ object, type: 'perspective', fov, aspect, near, far });
    } else if (source instanceof OrthographicCamera) {
      const { right, top, near, far } = source;
      template.cameras.push({ object, type: 'orthographic', width: 2 * right, height: 2 * top, near, far });
    } else if (source.type === 'Group' || source.type === 'Object3D') template.groups.push({ object });
    else refuse(`nodes[${node}]`, `a ${source.type} is not supported`);
  });
  return template;
}

function flatten(scene: Object3D): Placed[] {
  const placed: Placed[] = [];
  function visit(holder: Object3D, parent: number | undefined, parentNode: number): void {
    for (const source of holder.children) {
      // A light's target is made again with each instance.
      if (holder instanceof Light && nodeOf(source) === undefined) continue;
      const node = nodeOf(source) ?? parentNode;
      visit(source, placed.push({ source, parent, node }) - 1, node);
    }
  }
  visit(scene, undefined, -1);
  return placed;
}

function describeObject({ source, parent }: Placed): Template['objects'][number] {
  return {
    name: source.name,
    parent,
    position: source.position.toArray(),
    rotation: source.quaternion.toArray(),
    scale: source.scale.toArray(),
    pivot: source.pivot?.toArray(),
    userData: untagged(source),
  };
}

function describeLight(light: Light, object: number, node: number): Template['lights'][number] {
  const { r, g, b } = light.color;
  const color: [number, number, number] = [r, g, b];
  const glow = { object, color, intensity: light.intensity };
  if (light instanceof DirectionalLight) return { ...glow, type: 'directional' };
  if (light instanceof PointLight) return { ...glow, type: 'point', range: light.distance };
  if (!(light instanceof SpotLight)) refuse(`nodes[${node}]`, `a ${light.type} is not supported`);
  return { ...glow, type: 'spot', range: light.distance, angle: light.angle, penumbra: light.penumbra };
}
