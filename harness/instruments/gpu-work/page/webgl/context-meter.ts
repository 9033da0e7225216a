import { VERTEX_GRID } from '../../model/glsl.js';
import { tilesOf } from '../../model/tiles.js';
import { causeKey } from '../meter/charges.js';
import type { Meter, MeteredDraw } from '../meter/meter.js';
import { Batch, VERTEX_SIZE } from './batch.js';
import type { Box, Context } from './context.js';
import type { OcclusionQueries } from './occlusion-queries.js';
import { Overrides, settingOf } from './overrides.js';
import type { LinkedProgram } from './programs.js';
import { Scratch } from './scratch.js';
import type { Target } from './targets.js';
import { TileReader } from './tile-reader.js';
import type { Twin } from './twin.js';

/** The page's draw call, which the meter repeats. */
export interface DrawCall {
  mode: number;
  vertices: number;
  repeat(mode: number): void;
}

/**
 * Reading the sums costs by the target's pixels. In each pass, this many go on telling programs apart, and this many on
 * telling causes apart. The draws after that share their work equally; the pass's total is exact all the same.
 */
const PIXELS = { programs: 16e6, causes: 120e6, perRead: 30e3 };

/** Makes each metered draw of one context again, with twins of its program, into float targets. */
export class ContextMeter {
  #scratch: Scratch | undefined;
  #scratchFrame = 0;
  #reader: TileReader | undefined;
  #batch: Batch | undefined;
  /** The draws whose total is counted together, in one batch or several. */
  #group = { draws: [] as MeteredDraw[], fragments: 0, shaderOps: 0 };
  #pass = { target: undefined as Target | undefined, programs: 0, causes: 0 };

  constructor(
    private readonly meter: Meter,
    readonly context: Context,
    private readonly queries: OcclusionQueries,
  ) {}

  /** This frame's targets. */
  get scratch(): Scratch {
    this.release();
    this.#scratch ??= new Scratch(this.context);
    this.#scratchFrame = this.meter.frame;
    return this.#scratch;
  }

  /** Call it before the page's own draw, which may change what the shaders read. */
  draw(draw: MeteredDraw, program: LinkedProgram, target: Target, call: DrawCall): void {
    const { gl, isWebGl2 } = this.context;
    const batch = this.#batchFor(draw, target);
    batch.draws.push(draw);
    this.#group.draws.push(draw);
    const vertex = program.stage('vertex');
    batch.addFixed(vertex, call.vertices);
    if (vertex.twin) {
      this.#drawPoints(vertex.twin, call);
      batch.addPoints(vertex);
    }
    if (isWebGl2 && gl.isEnabled(gl.RASTERIZER_DISCARD)) return;
    const fragment = program.stage('fragment');
    if (!fragment.twin) return;
    if (fragment.discards) this.#drawFragments(fragment.twin, target, call, true);
    this.#drawFragments(fragment.twin, target, call, false);
    batch.addFragments(fragment, this.#reach(target, call));
  }

  flush(): void {
    this.#endBatch();
    const group = this.#group;
    this.#group = { draws: [], fragments: 0, shaderOps: 0 };
    this.meter.count(group.draws, group);
  }

  /** Frees the targets of an earlier frame. Gives whether none are left. */
  release(): boolean {
    if (this.#scratch && this.#scratchFrame === this.meter.frame) return false;
    this.#scratch?.delete();
    this.#scratch = undefined;
    return true;
  }

  #batchFor(draw: MeteredDraw, target: Target): Batch {
    const last = this.#group.draws.at(-1);
    const pass = this.#pass;
    const pixels = target.width * target.height + PIXELS.perRead;
    if (target !== pass.target) {
      this.flush();
      this.#pass = { target, programs: 0, causes: 0 };
    } else if (last?.sample !== draw.sample && pass.programs < PIXELS.programs) {
      pass.programs += pixels;
      this.flush();
    } else if (last?.cause && draw.cause && causeKey(last.cause) !== causeKey(draw.cause)) {
      // Another program is worth more than another object.
      if (pass.causes < PIXELS.causes * (last.sample === draw.sample ? 1 : 2)) {
        pass.causes += pixels;
        this.#endBatch();
      }
    }
    this.#batch ??= new Batch(target, target.colour && this.meter.heatLayer(this.context.gl.canvas, target));
    return this.#batch;
  }

  #endBatch(): void {
    const batch = this.#batch;
    this.#batch = undefined;
    if (!batch) return;
    const { scratch } = this;
    this.#reader ??= new TileReader(this.context, this.queries);
    const work = batch.read(this.#reader, scratch);
    this.meter.attribute(batch.draws, work);
    this.#group.fragments += work.fragments;
    this.#group.shaderOps += work.shaderOps;
  }

  /** A wide point or line may reach past the viewport. */
  #reach({ width, height }: Target, { mode }: DrawCall): Box {
    const { gl, viewport } = this.context;
    if (gl.isEnabled(gl.SCISSOR_TEST)) return settingOf(this.context, 'scissor') as Box;
    return mode >= gl.TRIANGLES ? viewport : [0, 0, width, height];
  }

  #prepare(state: Overrides, twin: Twin, framebuffer: WebGLFramebuffer): void {
    const { gl } = this.context;
    this.queries.pause(gl, state);
    state.framebuffer(framebuffer);
    state.turn(true, gl.BLEND);
    state.set('blendFuncSeparate', gl.ONE, gl.ONE, gl.ONE, gl.ONE);
    state.set('blendEquationSeparate', gl.FUNC_ADD, gl.FUNC_ADD);
    state.set('colorMask', true, true, true, true);
    state.program(twin.handle);
    twin.update();
  }

  #drawPoints(twin: Twin, call: DrawCall): void {
    const { gl } = this.context;
    const { framebuffer } = this.scratch.sums('vertices', VERTEX_SIZE);
    Overrides.during(this.context, (state) => {
      this.#prepare(state, twin, framebuffer);
      state.turn(false, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD);
      state.viewport(0, 0, VERTEX_GRID, VERTEX_GRID);
      call.repeat(gl.POINTS);
    });
  }

  /** Discarded fragments have cost something and must hide nothing, so they have a draw of their own. */
  #drawFragments(twin: Twin, target: Target, call: DrawCall, countsDiscarded: boolean): void {
    const { gl } = this.context;
    const framebuffer = this.scratch.framebufferFor(target);
    Overrides.during(this.context, (state) => {
      this.#prepare(state, twin, framebuffer);
      // The copy may have a part that the real buffer lacks.
      state.turn(false, target.hasDepth ? undefined : gl.DEPTH_TEST, target.hasStencil ? undefined : gl.STENCIL_TEST);
      if (countsDiscarded) state.set('depthMask', false);
      if (countsDiscarded && gl.isEnabled(gl.STENCIL_TEST)) state.stencilMask(0);
      gl.uniform2f(twin.settings, tilesOf(target).side, Number(countsDiscarded));
      call.repeat(call.mode);
    });
  }
}
