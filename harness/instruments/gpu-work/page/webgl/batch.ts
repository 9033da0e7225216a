import { pickedFunction, VERTEX_GRID } from '../../model/glsl.js';
import { tilesOf } from '../../model/tiles.js';
import type { HeatLayer } from '../meter/last-frame.js';
import type { MeteredDraw } from '../meter/meter.js';
import type { Work } from '../meter/work.js';
import type { Box } from './context.js';
import type { MeteredStage } from './programs.js';
import type { Scratch, Sums } from './scratch.js';
import type { Target } from './targets.js';
import type { TileListener, TileReader } from './tile-reader.js';

export const VERTEX_SIZE = { width: VERTEX_GRID, height: VERTEX_GRID };

/** Draws to one target whose sums are read together. */
export class Batch {
  readonly draws: MeteredDraw[] = [];
  /** The stages that were drawn with. */
  readonly #vertexStages = new Set<MeteredStage>();
  readonly #fragmentStages = new Set<MeteredStage>();
  readonly #work = { fragments: 0, shaderOps: 0, functions: new Map<string, number>() };
  /** Left, bottom, right and top of the pixels that may have been drawn. */
  #bounds: Box | undefined;

  constructor(
    readonly target: Target,
    private readonly heat: HeatLayer | undefined,
  ) {}

  addFixed({ labels, fixed = [] }: MeteredStage, vertices: number): void {
    fixed.forEach((cost, index) => {
      this.#work.shaderOps += cost * vertices;
      this.#charge(labels[index] as string, cost * vertices);
    });
  }

  addPoints(stage: MeteredStage): void {
    this.#vertexStages.add(stage);
  }

  addFragments(stage: MeteredStage, [x, y, width, height]: Box): void {
    const [left, bottom, right, top] = this.#bounds ?? [x, y, x, y];
    this.#bounds = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x + width), Math.max(top, y + height)];
    this.#fragmentStages.add(stage);
  }

  read(reader: TileReader, scratch: Scratch): Work {
    if (this.#vertexStages.size > 0) {
      const sums = scratch.sums('vertices', VERTEX_SIZE);
      this.#add(sums, this.#vertexStages, (each) => reader.take(scratch, sums, [0, 0, sums.width, sums.height], each));
    }
    const { width, height } = this.target;
    const [left, bottom, right, top] = this.#bounds ?? [0, 0, 0, 0];
    const [x, y] = [Math.max(left, 0), Math.max(bottom, 0)];
    const drawn: Box = [x, y, Math.min(right, width) - x, Math.min(top, height) - y];
    if (drawn[2] > 0 && drawn[3] > 0) {
      const sums = scratch.sums('fragments', this.target);
      this.#add(sums, this.#fragmentStages, (each) => reader.take(scratch, sums, drawn, each), this.heat);
    }
    return this.#work;
  }

  #add(sums: Sums, [stage, another]: Set<MeteredStage>, take: (each: TileListener) => void, heat?: HeatLayer): void {
    const labels = stage && !another && this.draws[0]?.cause ? stage.labels : [];
    // Of the tiles that report each function: that function's operations, and all of theirs.
    const [own, all] = [new Float64Array(labels.length), new Float64Array(labels.length)];
    const { columns, rows } = tilesOf(sums);
    const work = this.#work;
    const before = work.shaderOps;
    take((column, row, ops, fragments, picked) => {
      work.shaderOps += ops;
      work.fragments += fragments;
      if (heat) {
        const tile = (rows - 1 - row) * columns + column;
        (heat.ops[tile] as number) += ops;
        (heat.fragments[tile] as number) += fragments;
      }
      if (labels.length === 0) return;
      const index = pickedFunction(column, row, labels.length);
      (own[index] as number) += picked;
      (all[index] as number) += ops;
    });
    const shares = labels.map((_, index) => (own[index] as number) / (all[index] || 1));
    const whole = shares.reduce((sum, share) => sum + share, 0) || 1;
    for (const [index, share] of shares.entries()) {
      this.#charge(labels[index] as string, ((work.shaderOps - before) * share) / whole);
    }
  }

  #charge(label: string, ops: number): void {
    this.#work.functions.set(label, (this.#work.functions.get(label) ?? 0) + ops);
  }
}
