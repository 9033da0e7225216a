import type { PixelDemand } from '../../graphics/pixel-demand.js';
import { type Contents, canvasContents } from '../images/contents.js';
import { ImageFlow } from '../images/image-flow.js';
import { GL } from './enums.js';
import { Framebuffer } from './framebuffer.js';
import { ImageStore, type Rectangle } from './images.js';
import { ProgramUniforms, type Sampler, type UniformPlace } from './samplers.js';

type Gl = WebGL2RenderingContext;
export const QUERIES = [
  'getParameter',
  'isEnabled',
  'getProgramParameter',
  'getActiveUniform',
  'getContextAttributes',
] as const;
/** The browser's own methods, which no instrument sees. */
export type Queries = Pick<Gl, (typeof QUERIES)[number]>;

function lookUpOrAdd<Key extends object, Value>(map: WeakMap<Key, Value>, key: Key, Kind: new () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = new Kind();
    map.set(key, value);
  }
  return value;
}

/**
 * What it takes to know which images a call of one context reads and writes. Bindings and capabilities are asked of the
 * browser, which knows them without the GPU process; the rest is followed here.
 */
export class Context {
  readonly ask: Queries;
  readonly isWebGl2: boolean;
  readonly flow: ImageFlow;
  /** By target, then by unit. */
  readonly textures = new Map<number, (WebGLTexture | null)[]>();
  readonly stores = new WeakMap<object, ImageStore>();
  readonly programs = new WeakMap<WebGLProgram, ProgramUniforms>();
  readonly uniforms = new WeakMap<WebGLUniformLocation, UniformPlace>();
  readonly indexBytes = new WeakMap<WebGLBuffer, number>();
  /** Whether any texture has been drawn or copied to. Until then, no draw has an input. */
  hasDrawnTextures = false;
  /** Until the page sets one, it is not known. */
  scissor: Rectangle = [0, 0, 0, 0];
  /** Whether the write masks let a clear through to every bit. */
  readonly clearable = { colour: true, depth: true, stencil: true };
  /** The running occlusion query's owner. */
  query: 'page' | 'harness' | undefined;
  transformFeedbacks = 0;
  readonly #gl: Gl;
  readonly #framebuffers = new WeakMap<WebGLFramebuffer, Framebuffer>();
  readonly #canvas = new Framebuffer();
  readonly #canvasStore = new ImageStore();
  #isClearedByPaint = false;
  #canvasUsedIn = -1;

  constructor(gl: Gl, queries: Queries, pixels: PixelDemand) {
    this.#gl = gl;
    this.ask = Object.fromEntries(QUERIES.map((name) => [name, queries[name].bind(gl)])) as Queries;
    this.isWebGl2 = gl instanceof WebGL2RenderingContext;
    this.flow = new ImageFlow(pixels);
    const { depth, stencil, preserveDrawingBuffer } = this.ask.getContextAttributes() ?? {};
    const store = this.#canvasStore;
    store.images.push({ store, level: 0, layer: 0, aspect: 'colour', contents: canvasContents(gl.canvas, pixels) });
    this.#canvas.attach(GL.COLOR_ATTACHMENT0, store, 0, [0]);
    if (depth) this.#canvas.attach(GL.DEPTH_ATTACHMENT, store, 0, [0]);
    if (stencil) this.#canvas.attach(GL.STENCIL_ATTACHMENT, store, 0, [0]);
    if (preserveDrawingBuffer || gl.canvas instanceof OffscreenCanvas) return;
    // The browser clears only a canvas that it presents.
    new IntersectionObserver((changes) => {
      this.#isClearedByPaint = changes.at(-1)?.isIntersecting === true;
    }).observe(gl.canvas);
  }

  store(handle: object | null | undefined): ImageStore | undefined {
    return handle ? lookUpOrAdd(this.stores, handle, ImageStore) : undefined;
  }

  program(program: WebGLProgram): ProgramUniforms {
    return lookUpOrAdd(this.programs, program, ProgramUniforms);
  }

  /** The texture that the active unit has for a target, or for a face of a cube map. */
  texture(target: number): ImageStore | undefined {
    const unit = this.ask.getParameter(GL.ACTIVE_TEXTURE) - GL.TEXTURE0;
    return this.store(this.textures.get(faceOf(target) === undefined ? target : GL.TEXTURE_CUBE_MAP)?.[unit]);
  }

  framebuffer(target: number): Framebuffer {
    const isRead = this.isWebGl2 && target === GL.READ_FRAMEBUFFER;
    const bound = this.ask.getParameter(isRead ? GL.READ_FRAMEBUFFER_BINDING : GL.FRAMEBUFFER_BINDING);
    return bound ? lookUpOrAdd(this.#framebuffers, bound, Framebuffer) : this.#canvas;
  }

  /** The framebuffer that is about to be written. The browser puts off the clear after a paint until then. */
  target(): Framebuffer {
    const framebuffer = this.framebuffer(GL.FRAMEBUFFER);
    const { frame } = this.flow.pixels;
    if (framebuffer === this.#canvas && this.#canvasUsedIn !== frame) {
      this.#canvasUsedIn = frame;
      if (this.#isClearedByPaint) for (const { contents } of this.#canvasStore.images) contents.reset();
    }
    return framebuffer;
  }

  /** Call it before a rectangle is compared with the canvas. */
  measureCanvas(): void {
    this.#canvasStore.width = this.#gl.drawingBufferWidth;
    this.#canvasStore.height = this.#gl.drawingBufferHeight;
  }

  /** Adds what the current program's samplers may read. */
  addSampled(inputs: Contents[]): void {
    const program = this.hasDrawnTextures && this.ask.getParameter(GL.CURRENT_PROGRAM);
    if (!program) return;
    const samplers = this.program(program).samplers ?? this.#findSamplers(program);
    for (let at = 0; at < samplers.length; at++) {
      const { target, values, index } = samplers[at] as Sampler;
      const texture = this.textures.get(target)?.[values[index] ?? 0];
      if (texture) this.stores.get(texture)?.addTo(inputs);
    }
  }

  #findSamplers(program: WebGLProgram): Sampler[] {
    const length = this.ask.getProgramParameter(program, GL.ACTIVE_UNIFORMS) ?? 0;
    const active = Array.from({ length }, (_, index) => this.ask.getActiveUniform(program, index));
    return this.program(program).findSamplers(active);
  }
}

/** The layer that a texture target stands for, if it is a face of a cube map. */
export function faceOf(target: number): number | undefined {
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X;
  return face >= 0 && face < 6 ? face : undefined;
}

/** Called after a method has returned, with its arguments. */
export type Effects = Record<string, (context: Context, ...args: never[]) => void>;
