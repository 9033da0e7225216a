import { countDraws } from '../amounts.js';
import type { Counters } from '../counters.js';
import { Setting } from '../setting.js';

export interface Size {
  width: number;
  height: number;
}

/** The size of each texture and view, which sets the first viewport and scissor of a pass that renders to it. */
export const attachmentSizes = new WeakMap<object, Size>();

/** The work recorded in a render bundle. */
export interface Bundle {
  draws: number;
  vertices: number;
}

interface BoundBuffer {
  buffer: GPUBuffer | null;
  offset: number;
  /** Absent for the rest of the buffer. */
  size: number | undefined;
}

interface BoundGroup {
  group: object | null;
  offsets: number[];
}

const unbound = (): BoundBuffer => ({ buffer: null, offset: 0, size: undefined });

function rebind(bound: BoundBuffer, buffer: GPUBuffer | null, offset: number, size: number | undefined): boolean {
  const isSame =
    bound.buffer === buffer &&
    (buffer === null ||
      (bound.offset === offset &&
        (bound.size === size || (bound.size ?? buffer.size - offset) === (size ?? buffer.size - offset))));
  bound.buffer = buffer;
  bound.offset = offset;
  bound.size = size;
  return !isSame;
}

/** The shadow of a pass or bundle encoder, dropped when it ends. Each setter says whether it changed anything. */
export class Pass {
  readonly counters: Counters;
  /** The receiver's key in the table of open passes. */
  readonly encoder: object;
  /** In a bundle encoder, draws gather here to be counted at each replay. */
  readonly bundle: Bundle | undefined;
  readonly viewport: Setting;
  readonly scissor: Setting;
  readonly depthRange = new Setting([0, 1]);
  readonly blendConstant = new Setting([0, 0, 0, 0]);
  readonly stencilReference = new Setting([0]);
  private pipeline: object | null = null;
  private groups: BoundGroup[] = [];
  private vertexBuffers: BoundBuffer[] = [];
  private indexBuffer = unbound();
  private indexFormat = '';

  constructor(counters: Counters, encoder: object, size?: Size, bundle?: Bundle) {
    this.counters = counters;
    this.encoder = encoder;
    this.bundle = bundle;
    const box = [0, 0, size?.width ?? Number.NaN, size?.height ?? Number.NaN];
    this.viewport = new Setting(box);
    this.scissor = new Setting(box);
  }

  draw(draws: number, vertices: number): void {
    if (this.bundle === undefined) {
      countDraws(this.counters, draws, vertices);
    } else {
      this.bundle.draws += draws;
      this.bundle.vertices += vertices;
    }
  }

  setPipeline(pipeline: object): boolean {
    const changed = this.pipeline !== pipeline;
    this.pipeline = pipeline;
    return changed;
  }

  setBindGroup(
    index: number,
    group: object | null,
    offsets: ArrayLike<number>,
    start: number,
    length: number,
  ): boolean {
    this.groups[index] ??= { group: null, offsets: [] };
    const bound = this.groups[index];
    // A group's layout fixes how many offsets it takes, so any beyond `length` are left over from another group.
    let changed = bound.group !== group;
    bound.group = group;
    for (let at = 0; at < length; at++) {
      const offset = (offsets[start + at] as number) >>> 0;
      if (bound.offsets[at] !== offset) changed = true;
      bound.offsets[at] = offset;
    }
    return changed;
  }

  setVertexBuffer(slot: number, buffer: GPUBuffer | null, offset: number, size: number | undefined): boolean {
    this.vertexBuffers[slot] ??= unbound();
    return rebind(this.vertexBuffers[slot], buffer, offset, size);
  }

  setIndexBuffer(buffer: GPUBuffer, format: string, offset: number, size: number | undefined): boolean {
    const changed = rebind(this.indexBuffer, buffer, offset, size) || this.indexFormat !== format;
    this.indexFormat = format;
    return changed;
  }

  /** `executeBundles` clears every binding, and leaves the fixed-function state. */
  clearBindings(): void {
    this.pipeline = null;
    this.groups = [];
    this.vertexBuffers = [];
    this.indexBuffer = unbound();
  }
}
