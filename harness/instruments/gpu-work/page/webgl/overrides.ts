import type { Box, Context, Contexts, Gl } from './context.js';

type Parameter = { [Name in keyof Gl]: Gl[Name] extends number ? Name : never }[keyof Gl];

/** For each setter: the parameters that hold its arguments, and the other methods that change them. */
const SETTINGS = {
  blendFuncSeparate: [['BLEND_SRC_RGB', 'BLEND_DST_RGB', 'BLEND_SRC_ALPHA', 'BLEND_DST_ALPHA'], 'blendFunc'],
  blendEquationSeparate: [['BLEND_EQUATION_RGB', 'BLEND_EQUATION_ALPHA'], 'blendEquation'],
  colorMask: [['COLOR_WRITEMASK']],
  depthMask: [['DEPTH_WRITEMASK']],
  clearColor: [['COLOR_CLEAR_VALUE']],
  clearStencil: [['STENCIL_CLEAR_VALUE']],
  scissor: [['SCISSOR_BOX']],
} satisfies Record<string, [Parameter[], ...string[]]>;
type Setting = keyof typeof SETTINGS;
const PER_BUFFER = new Set(['blendFuncSeparate', 'blendEquationSeparate', 'colorMask', 'enable', 'disable']);

export function watchSettings(contexts: Contexts): void {
  for (const [setting, [, ...others]] of Object.entries(SETTINGS)) {
    for (const name of [setting, ...others]) {
      const forget = ({ settings }: Context) => void settings.delete(setting);
      contexts.on(name, forget);
      contexts.onExtension.push((prototype) => contexts.on(`${name}iOES`, forget, [prototype]));
    }
  }
}

/** The page's own value of a setting. */
export function settingOf({ gl, settings }: Context, setting: Setting): unknown[] {
  const read = (name: Parameter) => {
    const value = gl.getParameter(gl[name]);
    return typeof value === 'object' ? [...value] : [value];
  };
  const values = settings.get(setting) ?? SETTINGS[setting][0].flatMap(read);
  settings.set(setting, values);
  return values;
}

/** Changes the state of a context for the meter, and puts it back. */
export class Overrides {
  readonly #context: Context;
  readonly #gl: Gl;
  readonly #undo: (() => void)[] = [];

  private constructor(context: Context) {
    this.#context = context;
    this.#gl = context.gl;
  }

  /** Calls of it must not nest. */
  static during<Result>(context: Context, work: (state: Overrides) => Result): Result {
    const overrides = new Overrides(context);
    try {
      return work(overrides);
    } finally {
      for (const undo of overrides.#undo.reverse()) undo();
    }
  }

  afterwards(undo: () => void): void {
    this.#undo.push(undo);
  }

  set(setting: Setting, ...args: unknown[]): void {
    const before = settingOf(this.#context, setting);
    if (args.every((value, index) => value === before[index])) return;
    this.#call(setting, args);
    this.afterwards(() => this.#call(setting, before));
  }

  /** A capability that WebGL 1 lacks is undefined there. */
  turn(isOn: boolean, ...capabilities: (number | undefined)[]): void {
    for (const capability of capabilities) {
      if (capability === undefined || this.#gl.isEnabled(capability) === isOn) continue;
      const isBlend = capability === this.#gl.BLEND;
      this.#call(isOn ? 'enable' : 'disable', [capability], isBlend);
      this.afterwards(() => this.#call(isOn ? 'disable' : 'enable', [capability], isBlend));
    }
  }

  stencilMask(mask: number): void {
    const gl = this.#gl;
    const [front, back] = [gl.getParameter(gl.STENCIL_WRITEMASK), gl.getParameter(gl.STENCIL_BACK_WRITEMASK)];
    gl.stencilMask(mask);
    this.afterwards(() => {
      gl.stencilMaskSeparate(gl.FRONT, front);
      gl.stencilMaskSeparate(gl.BACK, back);
    });
  }

  viewport(...box: Box): void {
    this.#gl.viewport(...box);
    this.afterwards(() => this.#gl.viewport(...this.#context.viewport));
  }

  /** Binds it for drawing and for reading. */
  framebuffer(framebuffer: WebGLFramebuffer): void {
    const gl = this.#gl;
    const draw = gl.getParameter(gl.FRAMEBUFFER_BINDING);
    const read = this.#context.isWebGl2 ? gl.getParameter(gl.READ_FRAMEBUFFER_BINDING) : draw;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    this.afterwards(() => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, draw);
      if (read !== draw) gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
    });
  }

  bind(kind: 'Buffer' | 'Texture' | 'Renderbuffer', target: number, binding: number, object: object | null): void {
    const before = this.#gl.getParameter(binding);
    this.#call(`bind${kind}`, [target, object]);
    this.afterwards(() => this.#call(`bind${kind}`, [target, before]));
  }

  /** Also pauses transform feedback, which must not record the meter's draws. */
  program(program: WebGLProgram): void {
    const gl = this.#gl;
    if (this.#context.isRecording) {
      gl.pauseTransformFeedback();
      this.afterwards(() => gl.resumeTransformFeedback());
    }
    gl.useProgram(program);
    this.afterwards(() => gl.useProgram(this.#context.program));
  }

  /** Where the page sets each draw buffer apart, only the first is touched. */
  #call(name: string, args: unknown[], mayBeIndexed = true): void {
    const indexed = mayBeIndexed && PER_BUFFER.has(name) && this.#context.extensions.get('oes_draw_buffers_indexed');
    if (!indexed) Reflect.apply(Reflect.get(this.#gl, name), this.#gl, args);
    else indexed[`${name}iOES`]?.(...(name.endsWith('able') ? [...args, 0] : [0, ...args]));
  }
}
