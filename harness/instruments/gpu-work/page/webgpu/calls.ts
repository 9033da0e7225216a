// A draw or dispatch, with all the state that it ran in.
import type { MeteredDraw } from '../meter/meter.js';
import type { Origin } from '../meter/work.js';

export interface BoundGroup {
  group: GPUBindGroup;
  offsets: number[];
}

type Range = [offset?: number, size?: number];

/** What a render bundle neither inherits nor leaves behind. Each change makes a new one, so calls can share it. */
export interface Bound {
  pipeline?: GPURenderPipeline | GPUComputePipeline;
  groups: readonly (BoundGroup | undefined)[];
  vertexBuffers: readonly ([buffer: GPUBuffer | null, ...Range] | undefined)[];
  indexBuffer?: [buffer: GPUBuffer, format: GPUIndexFormat, ...Range];
  immediates?: Uint8Array<ArrayBuffer>;
}

/** The arguments of the latest call of each setter. */
export interface PassState {
  setViewport?: unknown[];
  setScissorRect?: unknown[];
  setStencilReference?: unknown[];
  setBlendConstant?: unknown[];
}

export interface Call {
  method: string;
  args: unknown[];
  bound: Bound;
  state: PassState;
  /** Absent when the meter has estimated it. */
  metered?: MeteredDraw | undefined;
  /** In a bundle, who recorded it. */
  origin?: Origin | undefined;
}

export type PassEncoder = GPURenderPassEncoder | GPUComputePassEncoder;

export const NOTHING_BOUND: Bound = { groups: [], vertexBuffers: [] };

export const isIndirect = ({ method }: Call) => method.endsWith('Indirect');

export function invoke(target: object, method: string, args: unknown[]): void {
  Reflect.apply(Reflect.get(target, method), target, args);
}

/** Sets all that `call` needs but its pipeline and bind groups, where that differs from the call before. */
export function restoreState(pass: PassEncoder, { bound, state }: Call, before: Call | undefined): void {
  for (const [method, args] of Object.entries(state)) {
    if (args !== before?.state[method as keyof PassState]) invoke(pass, method, args);
  }
  for (const [slot, args] of bound.vertexBuffers.entries()) {
    if (args && args !== before?.bound.vertexBuffers[slot]) invoke(pass, 'setVertexBuffer', [slot, ...args]);
  }
  const { indexBuffer, immediates } = bound;
  if (indexBuffer && indexBuffer !== before?.bound.indexBuffer) invoke(pass, 'setIndexBuffer', indexBuffer);
  if (immediates) invoke(pass, 'setImmediates', [0, immediates]);
}

/** The buffers that a call reads without binding them in a group. */
export function inputsOf({ args, bound }: Call): GPUBuffer[] {
  const inputs = [...args, bound.indexBuffer?.[0], ...bound.vertexBuffers.map((each) => each?.[0])];
  return inputs.filter((each) => each instanceof GPUBuffer);
}
