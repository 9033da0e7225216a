import type { Entry } from '../resources/resource-log.js';
import { hashOf, idOf, unique } from './hashes.js';
import type { Draw } from './waste-watch.js';

export interface Pipeline {
  layouts: (Pick<GPUVertexBufferLayout, 'arrayStride' | 'stepMode'> | null | undefined)[];
  isOrdered: boolean;
}

export interface Group {
  textures: Entry[];
  buffers: Entry[];
  /** What a shader may write to. */
  storage: Entry[];
  /** Of the samplers, views and offsets. It is new each time for a group with something in it that is not followed. */
  hash(): number;
}

/** What a command does once it is submitted. `targets` are those of the pass that it is in. */
export type Step = (targets: Entry[]) => void;

/** What a command, pass or bundle encoder has recorded, and what is bound in it. */
export class Encoder {
  pipeline: Pipeline | undefined;
  groups: { group: Group | undefined; offsets: number }[] = [];
  vertexBuffers: { entry: Entry | undefined; offset: number }[] = [];
  indexBuffer: { entry: Entry | undefined; offset: number; size: number } | undefined;
  /** Viewport, scissor, blend constant and stencil reference, by the method that sets each. */
  readonly settings: Record<string, string> = {};

  constructor(readonly steps: Step[] = []) {}

  get boundGroups(): Group[] {
    return this.groups.flatMap(({ group }) => group ?? []);
  }

  describeDraw(method: string, args: unknown[]): Omit<Draw, 'maker'> {
    const isIndirect = method.includes('Indirect');
    const isIndexed = method.includes('Indexed');
    const numbers = (isIndirect ? [Infinity, Infinity] : args) as number[];
    const [count = 0, instances = 1, first = 0] = numbers;
    const [baseVertex = 0, firstInstance = 0] = isIndexed ? numbers.slice(3) : [0, numbers[3]];
    const geometry = (this.pipeline?.layouts ?? []).flatMap((layout, slot): Draw['geometry'] => {
      const { entry, offset = 0 } = this.vertexBuffers[slot] ?? {};
      // The indices are not read. So many of them cannot name more vertices than that.
      const reach = layout?.stepMode === 'instance' ? firstInstance + instances : baseVertex + first + count;
      return layout && entry ? [[entry, offset + (layout.arrayStride || 1) * reach]] : [];
    });
    const { entry, offset = 0, size = 0 } = this.indexBuffer ?? {};
    if (isIndexed && entry) geometry.push([entry, offset + size * (first + count)]);

    const groups = this.boundGroups;
    const textures = groups.flatMap((group) => group.textures);
    const places = geometry.map(([entry, reach]) => [idOf(entry), reach]);
    return {
      vertices: isIndirect ? 0 : count * instances,
      geometry,
      textures,
      uniformBuffers: groups.flatMap((group) => group.buffers),
      shared: hashOf([
        this.pipeline,
        places,
        count,
        first,
        baseVertex,
        textures.map(idOf),
        Object.values(this.settings),
      ]),
      own: isIndirect
        ? unique()
        : hashOf([args, groups.map((group) => group.hash()), this.groups.flatMap(({ offsets }) => offsets)]),
      isSingle: instances === 1 && count > 0,
      isOrdered: this.pipeline?.isOrdered ?? true,
    };
  }
}
