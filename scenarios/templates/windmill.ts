import {
  AnimationClip,
  BufferAttribute,
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Mesh,
  MeshLambertMaterial,
  MeshStandardMaterial,
  PlaneGeometry,
  Quaternion,
  QuaternionKeyframeTrack,
  Vector3,
  VectorKeyframeTrack,
} from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

export const CLIP_SECONDS = 2;

/** One faceted geometry out of coloured shapes. */
function carve(...shapes: [color: number, shape: BufferGeometry][]): BufferGeometry {
  const pieces = shapes.map(([color, shape]) => {
    const piece = shape.toNonIndexed().deleteAttribute('uv');
    const colors = Array.from({ length: piece.getAttribute('position').count }, () => new Color(color).toArray());
    piece.computeVertexNormals();
    return piece.setAttribute('color', new BufferAttribute(new Float32Array(colors.flat()), 3));
  });
  return mergeGeometries(pieces);
}

const sail = (quarter: number) =>
  new PlaneGeometry(0.2, 0.62)
    .translate(0.07, 0.35, 0)
    .rotateY(0.2)
    .rotateZ((quarter * Math.PI) / 2);

const GEOMETRIES = {
  isle: carve(
    [0x6fbf4a, new ConeGeometry(0.9, 0.14, 6, 1, true).translate(0, 0.07, 0)],
    [0xa06a48, new ConeGeometry(0.9, 1.2, 6, 1, true).rotateX(Math.PI).translate(0, -0.6, 0)],
    [0xf3dfb8, new CylinderGeometry(0.2, 0.33, 0.95, 5, 1, true).translate(0, 0.5, 0)],
    [0xd8432f, new ConeGeometry(0.32, 0.38, 5, 1, true).translate(0, 1.15, 0)],
  ),
  sails: carve(...[0, 1, 2, 3].map((quarter): [number, BufferGeometry] => [0xffffff, sail(quarter)])),
  pine: carve([0x1f7a4d, new ConeGeometry(0.2, 0.62, 5, 1, true).translate(0, 0.31, 0)]),
};

/** The model's meshes, all of which move in every frame. */
export const MESHES = Object.keys(GEOMETRIES).length;
export const VERTICES = Object.values(GEOMETRIES).reduce((sum, each) => sum + each.getAttribute('position').count, 0);
/** Position, normal and colour, as three floats each. */
export const GEOMETRY_BYTES = VERTICES * 36;

function turns(node: string, angles: number[]): QuaternionKeyframeTrack {
  const keys = angles.flatMap((angle) => new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), angle).toArray());
  const times = angles.map((_, at) => (at / (angles.length - 1)) * CLIP_SECONDS);
  return new QuaternionKeyframeTrack(`${node}.quaternion`, times, keys);
}

/** Shades with Lambert, which suits flat colours and costs SwiftShader far less to compile than glTF's own model. */
export function createLoader(): GLTFLoader {
  return new GLTFLoader().register(() => ({ name: 'lambert', loadMaterial: async () => new MeshLambertMaterial() }));
}

/** A `.glb` of a windmill on a floating isle. The isle bobs, the sails turn and a pine sways. */
export async function exportWindmill(): Promise<ArrayBuffer> {
  const material = new MeshStandardMaterial({ vertexColors: true });
  const mesh = (name: keyof typeof GEOMETRIES, x: number, y: number, z: number) => {
    const made = new Mesh(GEOMETRIES[name], material);
    made.name = name;
    made.position.set(x, y, z);
    return made;
  };
  const isle = mesh('isle', 0, 0, 0).add(mesh('sails', 0, 0.9, 0.36), mesh('pine', -0.56, 0.03, 0.15));
  const breeze = new AnimationClip('breeze', CLIP_SECONDS, [
    new VectorKeyframeTrack('isle.position', [0, 0.7, CLIP_SECONDS], [0, 0, 0, 0.05, 0.3, 0, 0, 0, 0]),
    turns('sails', [0, (2 * Math.PI) / 3, (4 * Math.PI) / 3, 2 * Math.PI]),
    turns('pine', [-0.12, 0.12, -0.12]),
  ]);
  const file = await new GLTFExporter().parseAsync(isle, { binary: true, trs: true, animations: [breeze] });
  if (!(file instanceof ArrayBuffer)) throw new Error('The exporter did not write a .glb.');
  return file;
}
