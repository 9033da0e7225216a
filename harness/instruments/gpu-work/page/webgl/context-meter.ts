import type { Context } from '../../../../page/graphics/webgl/context.js';
import { type DrawForm, verticesOf } from '../../../../page/graphics/webgl/draws.js';
import { GL } from '../../../../page/graphics/webgl/enums.js';
import { imageOf } from '../../../../page/graphics/webgl/objects.js';
import { needsEdition } from '../../../../page/hooks/edition.js';
import { readInputs } from '../../../../page/skipping/webgl/index.js';
import { VERTEX_GRID } from '../../model/glsl.js';
import { packSampling, streamedBytes } from '../../model/sampling.js';
import { clearing, fragmentRates, primitiveClass, primitivesOf, shadedOf } from '../../model/targets.js';
import { tilesOf } from '../../model/tiles.js';
import { causeKey } from '../meter/charges.js';
import type { Meter, MeteredDraw } from '../meter/meter.js';
import { clearedBytes, samplingOf, TOPOLOGIES, writtenByDraw } from './bandwidth.js';
import { addFound, Batch, vertexSums, workOf } from './batch.js';
import { pauseQuery } from './occlusion-queries.js';
import { Overrides } from './overrides.js';
import type { MeteredProgram, MeteredStage } from './programs.js';
import { canCopy, copyFormat, Scratch } from './scratch.js';
import { describeTarget, isCurrent, type Target } from './targets.js';
import type { Twin } from './twin.js';

/**
 * Reading the sums costs by the target's pixels. In each pass, this many go on telling programs apart, and this many on
 * telling causes apart. As many as for programs go on draws that write unlike amounts. The draws after that share their work equally; the pass's total is exact all the same.
 */
const PIXELS = { programs: 16e6, causes: 120e6, perRead: 30e3 };
/** Its float copy takes up to 16 bytes a pixel. */
const isTooLarge = ({ width, height }: Target) => width * height > 8192 * 4096;
const TEST_BITS = GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT;

/** Makes each metered draw of one context again, with twins of its program, into float targets. */
export class ContextMeter {
  #scratch: Scratch | undefined;
  #scratchFrame = 0;
  #target: Target | undefined;
  #targetFrame = 0;
  #resolvedIn = -1;
  #batch: Batch | undefined;
  /** The draws whose total is counted together, in one batch or several. */
  #group = { draws: [] as MeteredDraw[], found: addFound() };
  #pass = { target: undefined as Target | undefined, programs: 0, rates: 0, causes: 0 };

  constructor(
    private readonly meter: Meter,
    readonly gl: Context,
    /** The meters that hold targets or draws. */
    private readonly active: Set<ContextMeter>,
  ) {}

  /** Call it before the page's own draw, which may change what the shaders read. */
  draw(program: MeteredProgram, method: string, form: DrawForm, args: unknown[]): void {
    const { gl, meter } = this;
    const target = !meter.isOver && this.#currentTarget();
    if (!target) return;
    if (isTooLarge(target)) {
      meter.leaveOut(`draws of ${program.name}`, `the ${target.name} has more pixels than the limit of 8192×4096`);
      return;
    }
    if (target.framebuffer === gl.canvas && this.#resolvedIn !== meter.frame) {
      this.#resolvedIn = meter.frame;
      if (imageOf(target.colour)?.samples) meter.addBytes('copyBytes', target.width * target.height * 4, 'antialias');
    }
    const viewport = gl.settings.viewport.values;
    const vertices = verticesOf(form, args);
    const steering = meter.isOn ? program.steering?.read(undefined, meter.frame) : undefined;
    const draw = meter.draw(
      program,
      `${target.name} ${viewport[2]} ${viewport[3]}`,
      target,
      method,
      vertices,
      steering,
    );
    if (!draw) return;

    this.active.add(this);
    if (target.views > 1) needsEdition(3);
    readInputs(gl, canCopy(gl, target));
    const topology = TOPOLOGIES[Number(args[0])] ?? 'triangle-list';
    const primitives = verticesOf(form, args, (count) => primitivesOf(topology, count)) * target.views;
    meter.report([draw], { [primitiveClass(topology)]: primitives });
    const shaded = shadedOf(topology, form.type !== undefined, vertices);
    const sampled = ({ samplers }: MeteredStage) => samplers.map((name) => samplingOf(gl, program.link, name));
    const fragmentOf = (view: number) => (gl.isOn(GL.RASTERIZER_DISCARD) ? undefined : program.stage('fragment', view));
    draw.rates = fragmentRates(writtenByDraw(gl));
    const batch = this.#batchFor(draw, target, Boolean(fragmentOf(0)?.samplers.length));
    batch.draws.push(draw);
    this.#group.draws.push(draw);
    const repeat = (mode: unknown) => Reflect.apply(Reflect.get(gl.own, method), gl.own, args.with(0, mode));
    for (let view = 0; view < target.views; view++) {
      const vertex = program.stage('vertex', view);
      batch.addVertices(vertex, vertices, shaded, streamedBytes(sampled(vertex), shaded));
      if (vertex.twin) this.#drawPoints(vertex.twin, () => repeat(GL.POINTS));
      const fragment = fragmentOf(view);
      if (!fragment?.twin) continue;
      const { twin } = fragment;
      const again = () => {
        if (twin.textures) gl.own.uniform4fv(twin.textures, sampled(fragment).flatMap(packSampling));
        repeat(args[0]);
      };
      if (fragment.discards) this.#drawFragments(twin, batch, view, true, again);
      this.#drawFragments(twin, batch, view, false, again);
      // A wide point or line may reach past the viewport.
      const reach = Number(args[0]) >= GL.TRIANGLES ? viewport : [0, 0, target.width, target.height];
      batch.addFragments(fragment, gl.isOn(GL.SCISSOR_TEST) ? gl.settings.scissor.values : reach);
    }
  }

  /** Counts a clear, and repeats one of depth or stencil on the meter's copy. */
  clear(method: string, mask: number, args: unknown[]): void {
    const { gl, meter } = this;
    const { own } = gl;
    const target = !meter.isOver && (this.#isCurrent() ? this.#target : describeTarget(gl, gl.drawFramebuffer));
    const buffer = method === 'clear' ? undefined : Number(args[1]);
    if (target) meter.add(clearing(clearedBytes(gl, target, mask, buffer)), method, { pass: target.name });
    if (!(mask & TEST_BITS)) return;
    this.#onCopy(() => Reflect.apply(Reflect.get(own, method), own, method === 'clear' ? [mask & TEST_BITS] : args));
  }

  /** Repeats a blit of depth or stencil between the meter's copies. */
  blit(args: number[]): void {
    const { gl } = this;
    const mask = (args[8] as number) & TEST_BITS;
    const source = mask && describeTarget(gl, gl.readFramebuffer);
    if (!source) return;
    this.#onCopy((target, scratch) => {
      const original = scratch.findCopy(source, 0);
      if (!original || copyFormat(gl, source) !== copyFormat(gl, target)) return scratch.forgetCopy(target);
      gl.own.bindFramebuffer(GL.READ_FRAMEBUFFER, original);
      Reflect.apply(gl.own.blitFramebuffer, gl.own, args.with(8, mask));
    });
  }

  flush(): void {
    this.#endBatch();
    const group = this.#group;
    this.#group = { draws: [], found: addFound() };
    this.meter.count(group.draws, workOf(group.found));
  }

  /** The page is about to lose the context, and with it the sums. Earlier editions left those out. */
  beforeLoss(): void {
    if (this.#batch) needsEdition(3);
    this.flush();
  }

  afterLoss(): void {
    if (this.#batch) this.meter.leaveOut('some draws', 'their context was lost');
  }

  /** Frees the targets of an earlier frame. Gives whether none are left. */
  release(): boolean {
    if (this.#scratch && this.#scratchFrame === this.meter.frame) return false;
    this.#scratch?.delete();
    this.#scratch = undefined;
    return true;
  }

  #currentScratch(): Scratch {
    this.release();
    this.#scratch ??= new Scratch(this.gl, this.meter.explains);
    this.#scratchFrame = this.meter.frame;
    this.active.add(this);
    return this.#scratch;
  }

  #isCurrent(): boolean {
    return this.#target !== undefined && this.#targetFrame === this.meter.frame && isCurrent(this.gl, this.#target);
  }

  /** It is the same object for as long as a pass lasts. */
  #currentTarget(): Target | undefined {
    const { gl, meter } = this;
    if (this.#isCurrent()) return this.#target;
    this.#targetFrame = meter.frame;
    this.#target = describeTarget(gl, gl.drawFramebuffer);
    return this.#target;
  }

  /** It does nothing in a frame that has no need of copies. */
  #onCopy(change: (target: Target, scratch: Scratch) => void): void {
    if (!this.meter.isOn || (!this.meter.isFull && this.release())) return;
    const target = this.#currentTarget();
    if (!target?.tests || isTooLarge(target)) return;
    const scratch = this.#currentScratch();
    for (let view = 0; view < target.views; view++) {
      const copy = scratch.framebufferFor(target, view);
      Overrides.during(this.gl, (state) => {
        state.framebuffer(copy);
        change(target, scratch);
      });
    }
  }

  #batchFor(draw: MeteredDraw, target: Target, readsTextures: boolean): Batch {
    const last = this.#group.draws.at(-1);
    const pass = this.#pass;
    const pixels = target.width * target.height + PIXELS.perRead;
    if (target !== pass.target) {
      this.flush();
      this.#pass = { target, programs: 0, rates: 0, causes: 0 };
    } else if (last?.sample !== draw.sample && pass.programs < PIXELS.programs) {
      pass.programs += pixels;
      this.flush();
    } else if (
      last?.sample === draw.sample &&
      last.rates.targetBytes !== draw.rates.targetBytes &&
      pass.rates < PIXELS.programs
    ) {
      pass.rates += pixels;
      this.flush();
    } else if (last?.cause && draw.cause && causeKey(last.cause) !== causeKey(draw.cause)) {
      // Another program is worth more than another object.
      if (pass.causes < PIXELS.causes * (last.sample === draw.sample ? 1 : 2)) {
        pass.causes += pixels;
        this.#endBatch();
      }
    }
    if (readsTextures && !this.#batch?.isWide) this.#endBatch();
    this.#batch ??= new Batch(target, readsTextures, target.colour && this.meter.heatLayer(this.gl.own.canvas, target));
    return this.#batch;
  }

  #endBatch(): void {
    const batch = this.#batch;
    this.#batch = undefined;
    if (!batch) return;
    const found = batch.read(this.#currentScratch());
    this.meter.attribute(batch.draws, { ...workOf(found), functions: batch.functions });
    this.#group.found = addFound(this.#group.found, found);
  }

  #withTwin(twin: Twin, framebuffer: WebGLFramebuffer, draw: (state: Overrides) => void): void {
    Overrides.during(this.gl, (state) => {
      pauseQuery(this.gl, state);
      state.framebuffer(framebuffer);
      state.turn(true, GL.BLEND);
      state.set('blendFunc', GL.ONE, GL.ONE, GL.ONE, GL.ONE);
      state.set('blendEquation', GL.FUNC_ADD, GL.FUNC_ADD);
      state.set('colorMask', 1, 1, 1, 1);
      state.program(twin.handle);
      twin.update();
      draw(state);
    });
  }

  #drawPoints(twin: Twin, draw: () => void): void {
    this.#withTwin(twin, vertexSums(this.#currentScratch()).framebuffer, (state) => {
      state.turn(false, GL.SCISSOR_TEST);
      state.turn(false, GL.RASTERIZER_DISCARD);
      state.set('viewport', 0, 0, VERTEX_GRID, VERTEX_GRID);
      draw();
    });
  }

  /** Discarded fragments have cost something and must hide nothing, so they have a draw of their own. */
  #drawFragments(
    twin: Twin,
    { target, isWide }: Batch,
    view: number,
    countsDiscarded: boolean,
    draw: () => void,
  ): void {
    const scratch = this.#currentScratch();
    this.#withTwin(twin, scratch.framebufferFor(target, view, scratch.sums('fragments', target, isWide)), (state) => {
      // The copy may have a part that the real buffer lacks.
      if (!target.hasDepth) state.turn(false, GL.DEPTH_TEST);
      if (!target.hasStencil) state.turn(false, GL.STENCIL_TEST);
      if (countsDiscarded) state.set('depthMask', 0);
      if (countsDiscarded && this.gl.isOn(GL.STENCIL_TEST)) state.stencilMask(0);
      this.gl.own.uniform2f(twin.settings, tilesOf(target).side, Number(countsDiscarded));
      draw();
    });
  }
}
