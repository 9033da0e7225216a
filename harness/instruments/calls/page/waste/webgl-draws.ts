import type { Entry } from '../resources/resource-log.js';
import type { Resource } from '../spies/live-resources.js';
import type { Context } from '../spies/webgl/context.js';
import { BLEND } from '../spies/webgl/enums.js';
import { hashOf, idOf, mix, unique } from './hashes.js';
import type { Draw, WasteWatch } from './waste-watch.js';
import type { Program } from './webgl-programs.js';

export interface Pointer {
  isEnabled?: boolean;
  divisor?: number;
  source?: { buffer: Resource | null; offset: number; stride: number; hash: number };
}

/** What a draw reads besides the spies' shadow of the context. */
export interface DrawState {
  gl: WebGL2RenderingContext;
  program: Program;
  handle: WebGLProgram;
  pointers: Pointer[];
  /** A hash of the constant attributes, samplers and attachments. */
  other: number;
}

const DEPTH_TEST = 0x0b71;
const STENCIL_TEST = 0x0b90;
/** BYTE to FLOAT, and HALF_FLOAT. The packed types have four components in four bytes. */
const TYPE_BYTES: Record<number, number> = { 5122: 2, 5123: 2, 5124: 4, 5125: 4, 5126: 4, 5131: 2 };
export const bytesOfType = (type: number) => TYPE_BYTES[type] ?? 1;

/** How many vertices and instances a draw may read, and how many bytes of indices. */
function extentOf(method: string, args: number[]) {
  if (/^multiDraw|Base/.test(method)) return { count: 0, vertices: Infinity, instances: Infinity, indices: Infinity };
  const isInstanced = method.includes('Instanced');
  if (method.startsWith('drawArrays')) {
    const [, first = 0, count = 0, instances = 0] = args;
    return { count, vertices: first + count, instances: isInstanced ? instances : 1, indices: 0 };
  }
  const [count = 0, type = 0, offset = 0, instances = 0] = args.slice(method === 'drawRangeElements' ? 3 : 1);
  // The indices are not read. So many of them cannot name more vertices than that.
  const vertices = offset / bytesOfType(type) + count;
  return { count, vertices, instances: isInstanced ? instances : 1, indices: vertices * bytesOfType(type) };
}

export function hashOfSettings(context: Context): number {
  const capabilities = [...context.capabilities].flatMap(([name, { values }]) => (values[0] ? name : []));
  // Each lane of a setting is a face or a draw buffer, and the first two tell enough.
  const settings = Object.values(context.settings).map(({ values }) => values.subarray(0, 8));
  return hashOf(settings, hashOf(capabilities.sort()));
}

export function describeGlDraw(
  watch: WasteWatch,
  context: Context,
  state: DrawState,
  method: string,
  args: number[],
): Draw {
  const { program, pointers } = state;
  const { samplers, attributes, blocks } = program.interfaceIn(state.gl, state.handle);
  const { count, vertices, instances, indices } = extentOf(method, args);
  const entries = (resources: (Resource | null | undefined)[]) =>
    resources.flatMap((resource) => watch.log.entryOf(resource) ?? []);

  const geometry: [Entry, number][] = [];
  let shared = hashOf(args, program.id);
  for (const location of attributes) {
    const { isEnabled, divisor = 0, source } = pointers[location] ?? {};
    if (!isEnabled || !source) continue;
    const reach = source.offset + source.stride * (divisor > 0 ? Math.ceil(instances / divisor) : vertices);
    for (const entry of entries([source.buffer])) geometry.push([entry, reach]);
    shared = mix(mix(shared, source.hash), divisor);
  }
  if (method.includes('Elements'))
    for (const entry of entries([context.vertexArray.elements])) geometry.push([entry, indices]);

  const textures = entries(
    samplers.map(
      ({ element, target }) => context.textures[context.textureSlot(target, program.units.get(element) ?? 0)],
    ),
  );
  const ranges = Array.from({ length: blocks }, (_, block) => context.uniformRanges[program.blockBindings[block] ?? 0]);
  const isOn = (capability: number) => context.capabilities.get(capability)?.values[0] === 1;
  const feedback = context.transformFeedback.ranges.some((range) => range?.buffer);
  const resources = [...geometry.map(([entry]) => entry), ...textures];
  return {
    maker: watch.makerOf(method),
    vertices: count * (count && instances),
    geometry,
    textures,
    uniformBuffers: entries(ranges.map((range) => range?.buffer)),
    shared: watch.isMeasuring ? hashOf([hashOfSettings(context), resources.map(idOf)], shared) : 0,
    own: feedback ? unique() : hashOf([program.uniforms.hash, state.other, ranges.map((range) => range?.offset)]),
    isSingle: instances === 1 && count > 0 && !feedback,
    isOrdered: isOn(BLEND) || isOn(STENCIL_TEST) || !isOn(DEPTH_TEST),
  };
}
