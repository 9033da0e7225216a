import type { GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { checkHierarchy } from '../hierarchy.js';
import { itemAt, refuse } from '../template-error.js';
import { type GltfDocument, valuesAt } from './document.js';

const PRIMITIVES = 'meshes.*.primitives.*';

/** What each kind of item must have. */
const REQUIRED = {
  'buffers.*': ['byteLength'],
  'bufferViews.*': ['buffer', 'byteLength'],
  'accessors.*': ['componentType', 'type', 'count'],
  'meshes.*': ['primitives'],
  [PRIMITIVES]: ['attributes'],
  [`${PRIMITIVES}.attributes`]: ['POSITION'],
  'skins.*': ['joints'],
  'animations.*': ['channels', 'samplers'],
  'animations.*.channels.*': ['sampler', 'target'],
  'animations.*.samplers.*': ['input', 'output'],
  'nodes.*': [],
  'scenes.*': [],
  'materials.*': [],
  'textures.*': [],
  'cameras.*': ['type'],
};

/** Each list, and the places that hold an index into it. */
const REFERENCES = {
  scenes: ['scene'],
  nodes: ['scenes.*.nodes.*', 'nodes.*.children.*', 'skins.*.joints.*', 'animations.*.channels.*.target.node'],
  meshes: ['nodes.*.mesh'],
  skins: ['nodes.*.skin'],
  cameras: ['nodes.*.camera'],
  'extensions.KHR_lights_punctual.lights': ['nodes.*.extensions.KHR_lights_punctual.light'],
  materials: [`${PRIMITIVES}.material`],
  textures: ['materials.*.*.index', 'materials.*.*.*.index', 'materials.*.extensions.*.*.index'],
  images: ['textures.*.source', 'textures.*.extensions.*.source'],
  samplers: ['textures.*.sampler'],
  accessors: [
    `${PRIMITIVES}.attributes.*`,
    `${PRIMITIVES}.indices`,
    `${PRIMITIVES}.targets.*.*`,
    'skins.*.inverseBindMatrices',
    'animations.*.samplers.*.input',
    'animations.*.samplers.*.output',
  ],
  bufferViews: ['accessors.*.bufferView', 'accessors.*.sparse.*.bufferView', 'images.*.bufferView'],
  buffers: ['bufferViews.*.buffer'],
};

const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
const GLB_MAGIC = 0x46546c67;

export function checkContainer(bytes: ArrayBuffer): void {
  if (bytes.byteLength < 12) refuse('the file', `has only ${bytes.byteLength} bytes`);
  const header = new DataView(bytes);
  const length = header.getUint32(8, true);
  if (header.getUint32(0, true) === GLB_MAGIC && length > bytes.byteLength) {
    refuse('the file', `is cut short: its header promises ${length} bytes, and there are ${bytes.byteLength}`);
  }
}

/** Refuses, with its path, the damage on which three's loader would crash, hang or load something else. */
export function checkDocument(document: GltfDocument): void {
  for (const [pattern, fields] of Object.entries(REQUIRED)) {
    for (const [path, item] of valuesAt(document, pattern)) {
      if (typeof item !== 'object' || item === null) refuse(path, 'must be an object');
      for (const field of fields) if (!(field in item)) refuse(path, `has no ${field}`);
    }
  }
  for (const [listName, patterns] of Object.entries(REFERENCES)) {
    const list = [...valuesAt(document, `${listName}.*`)];
    for (const [path, index] of patterns.flatMap((pattern) => [...valuesAt(document, pattern)])) {
      if (!path.includes('.extras.')) itemAt(list, index, listName, path);
    }
  }
  checkTree(document);
  checkRanges(document);
  document.cameras?.forEach((camera, at) => {
    if (!(camera.type in camera)) refuse(`cameras[${at}]`, `has no ${camera.type} settings`);
  });
  document.animations?.forEach(({ channels, samplers }, animation) => {
    channels.forEach(({ sampler }, at) => {
      itemAt(samplers, sampler, 'its samplers', `animations[${animation}].channels[${at}].sampler`);
    });
  });
}

function checkTree({ nodes = [], scenes = [] }: GltfDocument): void {
  const parents = new Array<number | undefined>(nodes.length);
  const checkFree = (node: number, path: string) => {
    if (parents[node] !== undefined) refuse(path, `node ${node} is already a child of nodes[${parents[node]}]`);
  };
  nodes.forEach(({ children }, parent) => {
    children?.forEach((child, at) => {
      checkFree(child, `nodes[${parent}].children[${at}]`);
      parents[child] = parent;
    });
  });
  checkHierarchy(parents, 'nodes');
  if (scenes.length === 0) refuse('scenes', 'there is none to make a template from; export the model in a scene');
  scenes.forEach(({ nodes: roots = [] }, scene) => {
    const seen = new Set<number>();
    roots.forEach((root, at) => {
      const path = `scenes[${scene}].nodes[${at}]`;
      checkFree(root, path);
      if (seen.has(root)) refuse(path, `node ${root} is listed twice`);
      seen.add(root);
    });
  });
}

function checkRanges({ buffers = [], bufferViews = [], accessors = [], skins = [] }: GltfDocument): void {
  bufferViews.forEach(({ buffer, byteOffset = 0, byteLength }, at) => {
    checkFits(byteOffset, byteLength, buffers[buffer]?.byteLength, `bufferViews[${at}]`, `buffers[${buffer}]`);
  });
  accessors.forEach(({ bufferView, byteOffset = 0, componentType, type, count }, at) => {
    const path = `accessors[${at}]`;
    const size = (COMPONENT_BYTES[componentType] ?? 0) * (COMPONENTS[type] ?? 0);
    if (!size) refuse(path, `${type} of component type ${componentType} is not a glTF type`);
    if (!Number.isInteger(count) || count < 0) refuse(`${path}.count`, `${JSON.stringify(count)} is not a count`);
    const view = bufferViews[bufferView ?? -1];
    if (!view) return;
    const length = (count - 1) * (view.byteStride || size) + size;
    checkFits(byteOffset, length, view.byteLength, path, `bufferViews[${bufferView}]`);
  });
  skins.forEach(({ joints, inverseBindMatrices }, at) => {
    const matrices = accessors[inverseBindMatrices ?? -1];
    if (matrices && (matrices.type !== 'MAT4' || matrices.count < joints.length)) {
      refuse(`skins[${at}].inverseBindMatrices`, `must hold a MAT4 for each of ${joints.length} joints`);
    }
  });
}

function checkFits(offset: number, length: number, room: number | undefined, path: string, holder: string): void {
  if (!(offset >= 0 && length >= 0 && offset + length <= (room ?? 0))) {
    refuse(path, `needs bytes ${offset} to ${offset + length} of ${holder}, which has ${room}`);
  }
}

/** Fetches the buffers, which three then finds in its cache, and refuses one that is missing or cut short. */
export async function checkBuffers(parser: GLTFParser, { buffers = [] }: GltfDocument): Promise<void> {
  const checks = buffers.map(async (buffer, at) => {
    const path = `buffers[${at}]`;
    // A compressed file declares a buffer for the decoded data, which nobody fetches.
    if ([...valuesAt(buffer, 'extensions.*.fallback')].some(([, fallback]) => fallback)) return;
    if (buffer.uri === undefined && !(at === 0 && 'KHR_binary_glTF' in parser.extensions)) refuse(path, 'has no uri');
    const bytes: ArrayBuffer | null = await parser
      .getDependency('buffer', at)
      .catch(() => refuse(path, `could not load ${JSON.stringify(buffer.uri?.slice(0, 200))}`));
    const length = bytes?.byteLength ?? 0;
    if (length < buffer.byteLength) refuse(path, `is cut short: it has ${length} of ${buffer.byteLength} bytes`);
  });
  await Promise.all(checks);
}

/** three logs an image that it cannot load, and carries on without the texture. */
export async function checkTextures(parser: GLTFParser): Promise<void> {
  const missing = (await parser.getDependencies('texture')).findIndex((texture) => !texture);
  if (missing >= 0) refuse(`textures[${missing}]`, 'its image is missing or cannot be decoded');
}
