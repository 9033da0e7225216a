import type { Size } from '../../model/tiles.js';
import type { Context, Gl } from './context.js';
import { Overrides } from './overrides.js';
import type { Target } from './targets.js';

/** A float target to which metered draws add their results. It is all zeros between batches. */
export interface Sums extends Size {
  texture: WebGLTexture;
  framebuffer: WebGLFramebuffer;
}

const DEPTH_STENCIL = 0x84f9;
const DEPTH24_STENCIL8 = 0x88f0;
const DEPTH32F_STENCIL8 = 0x8cad;
const STENCIL8 = 0x8d48;
const DEPTH16 = 0x81a5;
/** Of 16, 24 and 32 bits. */
const DEPTH_FORMATS = [DEPTH16, 0x81a6, 0x8cac];
const EXTENSIONS = {
  webgl: ['OES_texture_float', 'WEBGL_color_buffer_float', 'EXT_float_blend', 'OES_vertex_array_object'],
  webgl2: ['EXT_color_buffer_float', 'EXT_float_blend'],
};

/** The format of the copy of a target's depth and stencil: the same, where a renderbuffer can have it. */
export function copyFormat({ isWebGl2 }: Context, { tests }: Target): number {
  const format = tests?.image.internalFormat ?? 0;
  if (!isWebGl2) return format === DEPTH16 ? format : DEPTH_STENCIL;
  return [...DEPTH_FORMATS, DEPTH32F_STENCIL8, STENCIL8].includes(format) ? format : DEPTH24_STENCIL8;
}

function attachmentOf(gl: Gl, format: number): number {
  if (format === STENCIL8) return gl.STENCIL_ATTACHMENT;
  return DEPTH_FORMATS.includes(format) ? gl.DEPTH_ATTACHMENT : gl.DEPTH_STENCIL_ATTACHMENT;
}

/**
 * The meter's targets in one frame. Metered draws are tested against a copy of each depth and stencil buffer, which
 * they write as the page's draws write the real one.
 */
export class Scratch {
  readonly #context: Context;
  readonly #sums = new Map<string, Sums>();
  readonly #copies = new Map<object, Map<string, WebGLFramebuffer>>();
  readonly #deletions: (() => void)[] = [];

  constructor(context: Context) {
    this.#context = context;
    const missing = EXTENSIONS[context.isWebGl2 ? 'webgl2' : 'webgl'].find((name) => !context.gl.getExtension(name));
    if (missing) throw new Error(`this adapter lacks ${missing}`);
  }

  /** `use` keeps apart those of one size. */
  sums(use: string, { width, height }: Size): Sums {
    const key = `${use} ${width} ${height}`;
    const sums =
      this.#sums.get(key) ?? Overrides.during(this.#context, (state) => this.#makeSums(state, width, height));
    this.#sums.set(key, sums);
    return sums;
  }

  /** The framebuffer that holds the copy of a target's depth and stencil, if this frame has needed one yet. */
  findCopy({ tests }: Target): WebGLFramebuffer | undefined {
    return tests && this.#copies.get(tests.owner)?.get(tests.part);
  }

  /** The framebuffer in which a draw to `target` is metered. */
  framebufferFor(target: Target): WebGLFramebuffer {
    const known = this.findCopy(target);
    if (known) return known;
    const sums = this.sums('fragments', target);
    const { tests } = target;
    if (!tests) return sums.framebuffer;
    const copy = Overrides.during(this.#context, (state) => this.#makeCopy(state, target, sums));
    this.#copies.set(tests.owner, (this.#copies.get(tests.owner) ?? new Map()).set(tests.part, copy));
    return copy;
  }

  /** The real buffer was changed in a way that its copy could not follow. */
  forgetCopy({ tests }: Target): void {
    if (tests) this.#copies.get(tests.owner)?.delete(tests.part);
  }

  delete(): void {
    for (const each of this.#deletions.splice(0)) each();
  }

  #bindNew(state: Overrides, texture: WebGLTexture): WebGLFramebuffer {
    const { gl } = this.#context;
    const framebuffer = gl.createFramebuffer();
    this.#deletions.push(() => gl.deleteFramebuffer(framebuffer));
    state.framebuffer(framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return framebuffer;
  }

  #makeSums(state: Overrides, width: number, height: number): Sums {
    const { gl, isWebGl2 } = this.#context;
    const texture = gl.createTexture();
    this.#deletions.push(() => gl.deleteTexture(texture));
    state.bind('Texture', gl.TEXTURE_2D, gl.TEXTURE_BINDING_2D, texture);
    if (isWebGl2) gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, width, height);
    else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.FLOAT, null);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
    return { width, height, texture, framebuffer: this.#bindNew(state, texture) };
  }

  /** It starts as the real buffer where that can be copied, and otherwise as cleared. */
  #makeCopy(state: Overrides, target: Target, { texture, width, height }: Sums): WebGLFramebuffer {
    const { gl, isWebGl2 } = this.#context;
    const format = copyFormat(this.#context, target);
    const renderbuffer = gl.createRenderbuffer();
    this.#deletions.push(() => gl.deleteRenderbuffer(renderbuffer));
    state.bind('Renderbuffer', gl.RENDERBUFFER, gl.RENDERBUFFER_BINDING, renderbuffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height);
    const framebuffer = this.#bindNew(state, texture);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachmentOf(gl, format), gl.RENDERBUFFER, renderbuffer);

    state.turn(false, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD);
    const { internalFormat, samples } = target.tests?.image ?? {};
    const mask = (target.hasDepth ? gl.DEPTH_BUFFER_BIT : 0) | (target.hasStencil ? gl.STENCIL_BUFFER_BIT : 0);
    if (isWebGl2 && internalFormat === format && samples === 0) {
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, target.framebuffer);
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, gl.NEAREST);
    } else {
      state.set('depthMask', true);
      state.set('clearStencil', 0);
      state.stencilMask(0xff);
      gl.clear(mask);
    }
    return framebuffer;
  }
}
