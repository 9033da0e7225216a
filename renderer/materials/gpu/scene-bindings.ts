import { LIMITS } from '../limits.js';
import { MaterialError } from '../material-error.js';
import type { Frame, SceneObject, Vec3 } from './frame.js';
import { isNumbers } from './number-list.js';

/** The spacing of objects in their buffer: a dynamic offset that every device accepts. */
export const OBJECT_BYTES = 256;
const OBJECT_FLOATS = OBJECT_BYTES / 4;
const LIGHTS_START = 24;
const LIGHT_FLOATS = 8;
const VIEW_FLOATS = LIGHTS_START + LIMITS.lights * LIGHT_FLOATS;

function checked<List extends ArrayLike<number>>(name: string, list: List, length = 3): List {
  if (!isNumbers(list, length)) throw new MaterialError(`The frame's ${name} must be ${length} finite numbers.`);
  return list;
}

/** A position with w = 1, or the unit vector against a direction with w = 0. */
function placeOf(name: string, source: { position: Vec3 } | { direction: Vec3 }): number[] {
  if ('position' in source) return [...checked(`${name}.position`, source.position), 1];
  const length = Math.hypot(...checked(`${name}.direction`, source.direction));
  if (length === 0) throw new MaterialError(`The frame's ${name}.direction is zero. Give it a length.`);
  return [...source.direction.map((component) => -component / length), 0];
}

/** Bind group 0: the view, and every object's transform, which a draw picks by a dynamic offset. */
export class SceneBindings {
  readonly layout: GPUBindGroupLayout;
  readonly #device: GPUDevice;
  readonly #view: GPUBuffer;
  readonly #viewFloats = new Float32Array(VIEW_FLOATS);
  readonly #viewIntegers = new Uint32Array(this.#viewFloats.buffer);
  #objects: { floats: Float32Array<ArrayBuffer>; buffer: GPUBuffer; group: GPUBindGroup } | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT, buffer: {} },
        { binding: 1, visibility: GPUShaderStage.VERTEX, buffer: { hasDynamicOffset: true } },
      ],
    });
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.#view = device.createBuffer({ label: 'view', size: VIEW_FLOATS * 4, usage });
  }

  /** Two uploads, however many objects there are. A bad camera or light throws before either. */
  update({ camera, lights = [], ambient = [0, 0, 0], background = [0, 0, 0], objects }: Frame): GPUBindGroup {
    if (lights.length > LIMITS.lights) {
      throw new MaterialError(`The frame has ${lights.length} lights, and the limit is ${LIMITS.lights}. Cull some.`);
    }
    checked('background', background);
    const floats = this.#viewFloats;
    floats.set(checked('camera.viewProjection', camera.viewProjection, 16));
    floats.set(placeOf('camera', camera), 16);
    floats.set(checked('ambient', ambient), 20);
    this.#viewIntegers[23] = lights.length;
    lights.forEach((light, index) => {
      const name = `lights[${index}]`;
      floats.set(
        [...placeOf(name, light), ...checked(`${name}.color`, light.color)],
        LIGHTS_START + index * LIGHT_FLOATS,
      );
    });
    this.#device.queue.writeBuffer(this.#view, 0, floats, 0, LIGHTS_START + lights.length * LIGHT_FLOATS);
    return this.#updateObjects(objects);
  }

  dispose(): void {
    this.#view.destroy();
    this.#objects?.buffer.destroy();
  }

  #updateObjects(objects: readonly SceneObject[]): GPUBindGroup {
    if (!this.#objects || this.#objects.floats.length < objects.length * OBJECT_FLOATS) {
      this.#objects?.buffer.destroy();
      const floats = new Float32Array(OBJECT_FLOATS * 2 ** Math.ceil(Math.log2(Math.max(objects.length, 16))));
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      const buffer = this.#device.createBuffer({ label: 'objects', size: floats.byteLength, usage });
      const entries = [
        { binding: 0, resource: { buffer: this.#view } },
        { binding: 1, resource: { buffer, size: OBJECT_BYTES } },
      ];
      this.#objects = { floats, buffer, group: this.#device.createBindGroup({ layout: this.layout, entries }) };
    }
    const { floats, buffer, group } = this.#objects;
    let filled = 0;
    for (const { transform } of objects) {
      floats.set(transform, filled);
      filled += OBJECT_FLOATS;
    }
    this.#device.queue.writeBuffer(buffer, 0, floats, 0, filled);
    return group;
  }
}
