import { GL_PROTOTYPES } from '../../../../page/graphics/surfaces.js';
import { type Holder, type Listener, listen } from '../meter/listen.js';
import type { Meter } from '../meter/meter.js';

/** WebGL 1 too, whose missing methods are called only where `isWebGl2`. */
export type Gl = WebGL2RenderingContext;
export type Extension = Record<string, (...args: unknown[]) => unknown>;
export type Box = [x: number, y: number, width: number, height: number];

/** What the page has set in one context, as far as metering needs it. A restored context starts afresh. */
export class Context {
  readonly isWebGl2: boolean;
  /** Those that the page has enabled, by name in lower case. */
  readonly extensions = new Map<string, Extension>();
  /** Arguments that put a setting back, by its setter. Asking the GPU process for them takes a round trip. */
  readonly settings = new Map<string, unknown[]>();
  program: WebGLProgram | null = null;
  framebuffer: WebGLFramebuffer | null = null;
  viewport: Box;
  /** Transform feedback is active, and not paused. */
  isRecording = false;

  constructor(readonly gl: Gl) {
    this.isWebGl2 = 'texStorage2D' in gl;
    this.viewport = [...(gl.getParameter(gl.VIEWPORT) ?? [0, 0, 0, 0])] as Box;
  }
}

/** Hooks the methods of both versions of WebGL, and of their extensions. */
export class Contexts {
  /** Told of the prototype of each extension, once. Extensions have no global interface. */
  readonly onExtension: ((prototype: Extension) => void)[] = [];
  readonly #contexts = new WeakMap<object, Context>();
  readonly #owners = new WeakMap<object, Gl>();
  readonly #prototypes = new WeakSet<object>();

  constructor(readonly meter: Meter) {
    this.on('getExtension', (context, [name]: [string], result) => {
      if (!result) return;
      context.extensions.set(String(name).toLowerCase(), result as Extension);
      this.#owners.set(result, context.gl);
      const prototype = Object.getPrototypeOf(result);
      if (this.#prototypes.has(prototype)) return;
      this.#prototypes.add(prototype);
      for (const listener of this.onExtension) listener(prototype);
    });
    this.on('useProgram', (context, [program]: [WebGLProgram | null]) => {
      context.program = program ?? null;
    });
    this.on('viewport', (context, [x, y, width, height]: Box) => {
      if (width >= 0 && height >= 0) context.viewport = [x | 0, y | 0, width | 0, height | 0];
    });
    for (const step of ['begin', 'pause', 'resume', 'end']) {
      this.on(`${step}TransformFeedback`, (context) => {
        context.isRecording = step === 'begin' || step === 'resume';
      });
    }
    for (const name of ['bindFramebuffer', 'deleteFramebuffer']) {
      this.on(name, (context) => {
        context.framebuffer = context.gl.getParameter(context.gl.FRAMEBUFFER_BINDING);
      });
    }
  }

  /** The context of a method's receiver, which may be an extension. Call it unobserved. */
  of(receiver: object): Context {
    const known = this.#contexts.get(receiver);
    if (known) return known;
    const owner = this.#owners.get(receiver);
    if (owner) return this.of(owner);
    const context = new Context(receiver as Gl);
    this.#contexts.set(receiver, context);
    // Ahead of the page's listener, which makes its objects again.
    const forget = () => this.#contexts.delete(receiver);
    context.gl.canvas.addEventListener('webglcontextrestored', forget, { capture: true, once: true });
    return context;
  }

  /** Listens to the page's calls of a method of the contexts or, with `holders`, of an extension. */
  on<Args>(name: string, listener: Listener<Context, Args>, holders: Holder[] = GL_PROTOTYPES): void {
    for (const holder of holders) {
      listen(this.meter, holder, name, (self: object, args: Args, result) => listener(this.of(self), args, result));
    }
  }
}
