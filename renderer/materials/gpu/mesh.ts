import { ATTRIBUTES, type Attribute } from '../compiler/analysis.js';
import { MaterialError } from '../material-error.js';

/** A range of indices (or, without indices, of vertices) and the material slot that it is drawn with. */
export interface Submesh {
  slot: number;
  first: number;
  count: number;
}

/** Triangles, counter-clockwise from the front. Per vertex: position 3, normal 3, tangent 4, uv 2, color 3 or 4. */
export interface MeshData extends Partial<Record<Attribute, ArrayLike<number>>> {
  /** For messages. */
  name?: string;
  position: ArrayLike<number>;
  indices?: ArrayLike<number>;
  /** Default: the whole mesh in slot 0. */
  submeshes?: readonly Submesh[];
}

/** Geometry on the GPU, from `MaterialRenderer.createMesh`. */
export interface Mesh {
  readonly name: string;
}

export interface MeshBuffers {
  vertices: GPUBuffer;
  indices: { buffer: GPUBuffer; format: GPUIndexFormat } | undefined;
  attributes: ReadonlySet<Attribute>;
  layout: GPUVertexBufferLayout;
  layoutKey: string;
  submeshes: readonly Submesh[];
}

const WIDTHS = { position: [3], normal: [3], tangent: [4], uv: [2], color: [3, 4] } as const;

type Refuse = (problem: string) => never;

const isIndex = (value: number) => Number.isInteger(value) && value >= 0;

function interleave(data: MeshData, vertexCount: number, refuse: Refuse) {
  let stride = 0;
  const columns = ATTRIBUTES.flatMap((name) => {
    const values = data[name];
    if (!values) return [];
    const width =
      WIDTHS[name].find((each) => each * vertexCount === values.length) ??
      refuse(
        `${name} has ${values.length} numbers; give ${WIDTHS[name].join(' or ')} for each of ${vertexCount} vertices`,
      );
    stride += width;
    return [{ name, values, width, offset: stride - width }];
  });
  const floats = new Float32Array(vertexCount * stride);
  for (const { name, values, width, offset } of columns) {
    for (let index = 0; index < values.length; index++) {
      const value = values[index] ?? Number.NaN;
      if (!Number.isFinite(value)) refuse(`${name}[${index}] is ${value}, not a finite number`);
      floats[Math.floor(index / width) * stride + offset + (index % width)] = value;
    }
  }
  const attributes = columns.map(({ name, width, offset }) => ({
    shaderLocation: ATTRIBUTES.indexOf(name),
    format: `float32x${width}` as const,
    offset: offset * 4,
  }));
  return { floats, names: new Set(columns.map(({ name }) => name)), layout: { arrayStride: stride * 4, attributes } };
}

function packIndices(indices: ArrayLike<number>, vertexCount: number, refuse: Refuse) {
  // A buffer write is a multiple of four bytes, hence the even length.
  const packed = vertexCount > 0xffff ? new Uint32Array(indices.length) : new Uint16Array((indices.length + 1) & ~1);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at] ?? Number.NaN;
    if (!isIndex(index) || index >= vertexCount)
      refuse(`indices[${at}] is ${index}, and it has ${vertexCount} vertices`);
    packed[at] = index;
  }
  return packed;
}

/** Checks everything before it creates a buffer, so that a refused mesh leaves nothing behind. */
export function uploadMesh(device: GPUDevice, name: string, data: MeshData): MeshBuffers {
  const refuse = (problem: string): never => {
    throw new MaterialError(`Mesh "${name}": ${problem}.`);
  };
  const vertexCount = data.position?.length / 3;
  if (!isIndex(vertexCount) || vertexCount === 0) refuse('position needs 3 numbers for each of one or more vertices');
  const { floats, names, layout } = interleave(data, vertexCount, refuse);
  const indices = data.indices && packIndices(data.indices, vertexCount, refuse);
  const total = data.indices?.length ?? vertexCount;
  const submeshes = (data.submeshes ?? [{ slot: 0, first: 0, count: total }]).map(({ slot, first, count }, index) => {
    if (!isIndex(slot)) refuse(`submesh ${index} has the slot ${slot}; slots count from 0`);
    if (!isIndex(first) || !isIndex(count / 3) || first + count > total) {
      refuse(`submesh ${index} takes ${count} from ${first}, which is not whole triangles within its ${total} corners`);
    }
    return { slot, first, count };
  });
  const largest = Math.max(floats.byteLength, indices?.byteLength ?? 0);
  if (largest > device.limits.maxBufferSize)
    refuse(`${largest} bytes do not fit in one buffer on this device. Split it`);

  const upload = (content: ArrayBufferView<ArrayBuffer>, usage: number) => {
    const buffer = device.createBuffer({
      label: name,
      size: content.byteLength,
      usage: usage | GPUBufferUsage.COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, content);
    return buffer;
  };
  return {
    vertices: upload(floats, GPUBufferUsage.VERTEX),
    indices: indices && {
      buffer: upload(indices, GPUBufferUsage.INDEX),
      format: indices instanceof Uint32Array ? 'uint32' : 'uint16',
    },
    attributes: names,
    layout,
    layoutKey: JSON.stringify(layout),
    submeshes,
  };
}
