import type { GLTFLoader, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { refuse } from '../template-error.js';
import { type GltfDocument, valuesAt } from './document.js';

export const PROPERTIES = {
  translation: 'position',
  rotation: 'rotation',
  scale: 'scale',
  weights: 'weights',
} as const;
export const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;

const MODES = ['POINTS', 'LINES', 'LINE_LOOP', 'LINE_STRIP', 'TRIANGLES', 'TRIANGLE_STRIP', 'TRIANGLE_FAN'];
/** three loads it, but as objects that a template cannot describe. */
const GPU_INSTANCING = 'EXT_mesh_gpu_instancing';
const DRACO = 'KHR_draco_mesh_compression';
const DECODERS = [
  [DRACO, 'dracoLoader', 'setDRACOLoader'],
  ['KHR_texture_basisu', 'ktx2Loader', 'setKTX2Loader'],
  ['EXT_meshopt_compression', 'meshoptDecoder', 'setMeshoptDecoder'],
  ['KHR_meshopt_compression', 'meshoptDecoder', 'setMeshoptDecoder'],
] as const;

/** The entry of a table for a name from the file, which is refused if the table has none. */
export function supported<Value>(table: Record<string, Value>, name: unknown, path: string): Value {
  const entry = Object.entries(table).find(([key]) => key === name);
  return entry ? entry[1] : refuse(path, `${name} is not supported; use ${Object.keys(table).join(', ')}`);
}

/** What can be refused from the JSON alone. */
export function checkFeatures(document: GltfDocument, loader: GLTFLoader): void {
  const { asset, extensionsUsed = [], extensionsRequired = [] } = document;
  if (!/^2\.\d+$/.test(asset.version)) refuse('asset.version', `glTF ${asset.version} is not supported; export 2.0`);
  if ((asset.minVersion ?? '2.0') !== '2.0') {
    refuse('asset.minVersion', `glTF ${asset.minVersion} is not supported; export 2.0`);
  }
  if (extensionsUsed.includes(GPU_INSTANCING)) {
    refuse(
      'extensionsUsed',
      `${GPU_INSTANCING} is not supported; export plain nodes, which are drawn instanced anyway`,
    );
  }
  for (const [name, decoder, setter] of DECODERS) {
    // three falls back to uncompressed data for the others, but not for Draco.
    const needed = (name === DRACO ? extensionsUsed : extensionsRequired).includes(name);
    if (needed && !loader[decoder])
      refuse('extensionsUsed', `${name} needs a decoder; pass a loader after ${setter}()`);
  }
  for (const [path, mode] of valuesAt(document, 'meshes.*.primitives.*.mode')) {
    const name = MODES[Number(mode)] ?? `mode ${mode}`;
    if (!name.startsWith('TRIANGLE')) refuse(path, `${name} is not supported; export triangles`);
  }
  for (const [path] of valuesAt(document, 'meshes.*.primitives.*.attributes.JOINTS_1')) {
    refuse(path, 'more than four joints a vertex are not supported; limit the influences when exporting');
  }
  const choices = {
    'animations.*.channels.*.target.path': PROPERTIES,
    'animations.*.samplers.*.interpolation': INTERPOLATIONS,
    'cameras.*.type': { perspective: true, orthographic: true },
    'extensions.KHR_lights_punctual.lights.*.type': { directional: true, point: true, spot: true },
  };
  for (const [pattern, table] of Object.entries(choices)) {
    for (const [path, name] of valuesAt(document, pattern)) supported<unknown>(table, name, path);
  }
}

/** Refuses an extension for which the loader has no code. The parser knows which those are only once it starts. */
export function checkExtensions(parser: GLTFParser, document: GltfDocument, ignored: readonly string[]): void {
  const unknown = (name: string) => !Object.hasOwn(parser.extensions, name);
  const required = document.extensionsRequired?.find(unknown);
  if (required) refuse('extensionsRequired', `${required} is not supported; export without it`);
  const optional = document.extensionsUsed?.filter((name) => unknown(name) && !ignored.includes(name)) ?? [];
  if (optional.length > 0) {
    const remedy = `to load the file regardless, pass ignoreExtensions: ${JSON.stringify(optional)}`;
    refuse('extensionsUsed', `no support for ${optional.join(', ')}; ${remedy}`);
  }
}
