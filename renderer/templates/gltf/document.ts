/** The parts of a glTF file's JSON that are read here. three's loader reads the rest. */
export interface GltfDocument {
  asset: { version: string; minVersion?: string };
  scene?: number;
  extensionsUsed?: string[];
  extensionsRequired?: string[];
  buffers?: { uri?: string; byteLength: number }[];
  bufferViews?: { buffer: number; byteOffset?: number; byteLength: number; byteStride?: number }[];
  accessors?: { bufferView?: number; byteOffset?: number; componentType: number; type: string; count: number }[];
  meshes?: { primitives: { mode?: number; attributes: Record<string, number> }[] }[];
  nodes?: { children?: number[]; skin?: number; extras?: unknown }[];
  scenes?: { nodes?: number[] }[];
  skins?: { joints: number[]; inverseBindMatrices?: number }[];
  cameras?: { type: string; perspective?: unknown; orthographic?: unknown }[];
  animations?: GltfAnimation[];
}

export interface GltfAnimation {
  name?: string;
  channels: { sampler: number; target: { node?: number; path: string } }[];
  samplers: { input: number; output: number; interpolation?: string }[];
}

/** Every value that a dotted pattern reaches, with its path. `*` is each item or field; a missing step yields nothing. */
export function* valuesAt(value: unknown, pattern: string, path = ''): Generator<[path: string, value: unknown]> {
  if (value === undefined) return;
  if (pattern === '') yield [path.slice(1), value];
  else if (typeof value === 'object' && value !== null) {
    const [step = '', ...rest] = pattern.split('.');
    for (const key of step === '*' ? Object.keys(value) : [step]) {
      const deeper = Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`;
      yield* valuesAt(Reflect.get(value, key), rest.join('.'), deeper);
    }
  }
}
