// Keeps the commands of each encoder until they are submitted.

import { listen } from '../meter/listen.js';
import type { Meter } from '../meter/meter.js';
import { type Bound, type Call, NOTHING_BOUND, type PassState } from './calls.js';
import { type Command, type ComputeCommand, type RenderCommand, renderCommand } from './commands.js';
import { copyColor } from './descriptors.js';
import { withList } from './intercept.js';
import { pipelines } from './objects.js';

export interface Recording {
  device: GPUDevice;
  commands: Command[];
}

/** A pass or a bundle that is being recorded. A bundle has no command. */
interface Open {
  command?: RenderCommand | ComputeCommand;
  calls: Call[];
  bound: Bound;
  state: PassState;
}

/** By command encoder, and then by command buffer. */
export const recordings = new WeakMap<object, Recording>();
const open = new WeakMap<object, Open>();
const bundles = new WeakMap<object, Call[]>();

const [PASS, BUNDLE, COMPUTE] = ['GPURenderPassEncoder', 'GPURenderBundleEncoder', 'GPUComputePassEncoder'];
const DRAWS = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'];
const CALLS = {
  [PASS]: [...DRAWS, 'multiDrawIndirect', 'multiDrawIndexedIndirect'],
  [BUNDLE]: DRAWS,
  [COMPUTE]: ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'],
};

function whileOpen<Args extends unknown[]>(
  meter: Meter,
  type: string,
  name: string,
  listener: (open: Open, args: Args) => void,
) {
  listen(meter, `${type}.prototype`, name, (encoder: object, args: Args) => {
    const recorded = open.get(encoder);
    if (recorded) listener(recorded, args);
  });
}

function replaced<Item>(items: readonly Item[], index: number, item: Item): Item[] {
  return Object.assign([...items], { [index]: item });
}

type Data = (ArrayBufferLike | ArrayBufferView) & { BYTES_PER_ELEMENT?: number };

function withImmediates(before: Bound['immediates'], at: number, data: Data, offset = 0, size?: number) {
  const all = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  const element = data.BYTES_PER_ELEMENT ?? 1;
  const bytes = all.subarray(offset * element, size === undefined ? undefined : (offset + size) * element);
  const after = new Uint8Array(Math.max(before?.length ?? 0, at + bytes.length));
  after.set(before ?? []);
  after.set(bytes, at);
  return after;
}

function observeBindings(meter: Meter, type: string): void {
  const binds = <Args extends unknown[]>(name: string, change: (bound: Bound, ...args: Args) => Partial<Bound>) =>
    whileOpen<Args>(meter, type, name, (recorded, args) => {
      recorded.bound = { ...recorded.bound, ...change(recorded.bound, ...args) };
    });
  binds('setPipeline', (_, pipeline: GPURenderPipeline) => ({ pipeline }));
  binds(
    'setBindGroup',
    (bound, index: number, group?: GPUBindGroup, all?: number[], start?: number, length?: number) => {
      const offsets = start === undefined ? [...(all ?? [])] : [...(all?.slice(start, start + (length ?? 0)) ?? [])];
      return { groups: replaced(bound.groups, index >>> 0, group ? { group, offsets } : undefined) };
    },
  );
  binds('setVertexBuffer', (bound, slot: number, ...buffer: NonNullable<Bound['vertexBuffers'][number]>) => ({
    vertexBuffers: replaced(bound.vertexBuffers, slot >>> 0, buffer),
  }));
  binds('setIndexBuffer', (_, ...indexBuffer: NonNullable<Bound['indexBuffer']>) => ({ indexBuffer }));
  binds('setImmediates', (bound, at: number, data: Data, offset?: number, size?: number) => ({
    immediates: withImmediates(bound.immediates, at, data, offset, size),
  }));
}

/** One program's work is alike while its target and viewport, or its number of workgroups, stay the same. */
function kindOf({ kind, pass }: RenderCommand | ComputeCommand, { args, state }: Call): string {
  if (kind === 'compute') return args.filter((each) => typeof each === 'number').join();
  return `${pass.width} ${pass.height} ${state.setViewport?.[2]} ${state.setViewport?.[3]}`;
}

function observeCalls(meter: Meter): void {
  const add = ({ command, calls }: Open, call: Call) => {
    const pipeline = call.bound.pipeline && pipelines.get(call.bound.pipeline);
    if (!pipeline) return;
    if (command) call.metered = meter.draw(pipeline, kindOf(command, call), command.pass, call.origin ?? call.method);
    else call.origin = meter.origin(call.method);
    calls.push(call);
  };
  for (const [type, methods] of Object.entries(CALLS)) {
    observeBindings(meter, type);
    for (const method of methods) {
      whileOpen(meter, type, method, (into, args) => add(into, { method, args, bound: into.bound, state: into.state }));
    }
  }
  for (const method of ['setViewport', 'setScissorRect', 'setStencilReference', 'setBlendConstant']) {
    whileOpen(meter, PASS, method, (recorded, args: [GPUColor]) => {
      recorded.state = { ...recorded.state, [method]: method === 'setBlendConstant' ? [copyColor(args[0])] : args };
    });
  }
  withList(PASS, 'executeBundles', (pass, handles) => {
    const into = open.get(pass);
    if (!into) return;
    for (const handle of handles)
      for (const call of bundles.get(handle) ?? []) add(into, { ...call, state: into.state });
    into.bound = NOTHING_BOUND;
  });
}

export function observeEncoders(meter: Meter): void {
  const begin = (encoder: object, pass: object, describe: () => RenderCommand | ComputeCommand | undefined) => {
    const commands = recordings.get(encoder)?.commands;
    if (!commands) return;
    const command = describe();
    if (!command) return meter.leaveOut('a render pass', 'its attachments could not be read');
    commands.push(command);
    open.set(pass, { command, calls: command.calls, bound: NOTHING_BOUND, state: {} });
  };
  listen(meter, 'GPUDevice.prototype', 'createCommandEncoder', (device: GPUDevice, _, encoder: object) => {
    if (meter.isOn) recordings.set(encoder, { device, commands: [] });
  });
  listen(
    meter,
    'GPUCommandEncoder.prototype',
    'beginRenderPass',
    (encoder: object, [descriptor]: [GPURenderPassDescriptor], pass: object) =>
      begin(encoder, pass, () => renderCommand(descriptor)),
  );
  listen(
    meter,
    'GPUCommandEncoder.prototype',
    'beginComputePass',
    (encoder: object, [descriptor]: [GPUComputePassDescriptor?], pass: object) =>
      begin(encoder, pass, () => ({ kind: 'compute', pass: { name: descriptor?.label || 'compute' }, calls: [] })),
  );
  listen(meter, 'GPUCommandEncoder.prototype', 'finish', (encoder: object, _, buffer: object) => {
    const recording = recordings.get(encoder);
    if (recording) recordings.set(buffer, recording);
    recordings.delete(encoder);
  });
  for (const type of [PASS, COMPUTE]) listen(meter, `${type}.prototype`, 'end', (pass: object) => open.delete(pass));
  listen(meter, 'GPUDevice.prototype', 'createRenderBundleEncoder', (_device, _, encoder: object) => {
    if (meter.isOn) open.set(encoder, { calls: [], bound: NOTHING_BOUND, state: {} });
  });
  listen(meter, `${BUNDLE}.prototype`, 'finish', (encoder: object, _, bundle: object) => {
    bundles.set(bundle, open.get(encoder)?.calls ?? []);
    open.delete(encoder);
  });
  observeCalls(meter);
}
