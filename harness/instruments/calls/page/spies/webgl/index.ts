import { lookUp } from '../../../../../page/hooks/patch.js';
import type { Counters } from '../counters.js';
import { spyOn } from '../spy.js';
import { Context, type ContextTraits } from './context.js';
import { WEBGL_RULES } from './rules.js';

type Gl = WebGL2RenderingContext;

function readTraits(gl: Gl, getParameter: Gl['getParameter'], isWebGl2: boolean): ContextTraits {
  return {
    isWebGl2,
    textureUnits: getParameter.call(gl, gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS) ?? 0,
    drawBuffers: isWebGl2 ? (getParameter.call(gl, gl.MAX_DRAW_BUFFERS) ?? 1) : 1,
    // Both boxes start at the size that the canvas had when the context was made, which may have changed since.
    viewport: [...(getParameter.call(gl, gl.VIEWPORT) ?? [])],
    scissor: [...(getParameter.call(gl, gl.SCISSOR_BOX) ?? [])],
  };
}

export function spyOnWebGl(counters: Counters): void {
  const contexts = new WeakMap<object, Context>();
  const extensionOwners = new WeakMap<object, () => Context | undefined>();
  const spiedExtensions = new WeakSet<object>();

  /** Extensions have no global interface, so their prototypes are reached through the objects themselves. */
  function adopt(extension: object, owner: () => Context | undefined): void {
    extensionOwners.set(extension, owner);
    const prototype: object = Object.getPrototypeOf(extension);
    if (spiedExtensions.has(prototype)) return;
    spiedExtensions.add(prototype);
    spyOn(counters, prototype, WEBGL_RULES, (receiver) => extensionOwners.get(receiver)?.());
  }

  function spyOnContexts(prototype: Gl, isWebGl2: boolean): void {
    const { getParameter, isContextLost } = prototype;

    function open(gl: Gl): Context | undefined {
      if (isContextLost.call(gl)) return undefined;
      const owner = () => find(gl);
      const context = new Context(gl, counters, readTraits(gl, getParameter, isWebGl2), (extension) =>
        adopt(extension, owner),
      );
      contexts.set(gl, context);
      gl.canvas.addEventListener('webglcontextlost', () => context.live.close(), { capture: true, once: true });
      return context;
    }

    function find(receiver: object): Context | undefined {
      const context = contexts.get(receiver);
      return context === undefined || context.live.closed ? open(receiver as Gl) : context;
    }

    spyOn(counters, prototype, WEBGL_RULES, find);
  }

  for (const name of ['WebGLRenderingContext', 'WebGL2RenderingContext']) {
    const prototype = lookUp(`${name}.prototype`);
    if (prototype) spyOnContexts(prototype as unknown as Gl, name === 'WebGL2RenderingContext');
  }
}
