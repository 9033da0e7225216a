import type { PixelDemand } from '../../graphics/pixel-demand.js';
import { GL_PROTOTYPES } from '../../graphics/surfaces.js';
import { after, lookUp, patch } from '../../hooks/patch.js';
import { Context, QUERIES, type Queries } from './context.js';
import { DRAW_FORMS, prepareDraw } from './draws.js';
import { IMAGE_EFFECTS } from './image-effects.js';
import { STATE_EFFECTS } from './state-effects.js';

type Gl = WebGL2RenderingContext;
type Prototype = Record<string, unknown>;

/** Hooks those of the methods that a context's or an extension's prototype has. */
function follow(prototype: Prototype, find: (receiver: object) => Context): void {
  for (const [name, effect] of Object.entries({ ...STATE_EFFECTS, ...IMAGE_EFFECTS })) {
    patch<object, never[], void>(
      prototype,
      name,
      (inner) =>
        function (...args) {
          inner.apply(this, args);
          effect(find(this), ...args);
        },
    );
  }
  for (const [name, form] of Object.entries(DRAW_FORMS)) {
    patch<object, unknown[], void>(
      prototype,
      name,
      (inner) =>
        function (...args) {
          prepareDraw(find(this), form, args);
          inner.apply(this, args);
        },
    );
  }
}

function followContexts(
  prototype: Prototype,
  pixels: PixelDemand,
  adopt: (extension: object, gl: () => Context) => void,
) {
  const queries = Object.fromEntries(QUERIES.map((name) => [name, prototype[name]])) as Queries;
  const contexts = new WeakMap<object, Context>();
  const open = (gl: Gl) => {
    const context = new Context(gl, queries, pixels);
    contexts.set(gl, context);
    gl.canvas.addEventListener('webglcontextrestored', () => contexts.delete(gl), { capture: true, once: true });
    return context;
  };
  const find = (gl: object) => contexts.get(gl) ?? open(gl as Gl);
  follow(prototype, find);
  after(prototype, 'getExtension', (gl: Gl, extension: object | null) => extension && adopt(extension, () => find(gl)));
  patch<Gl, [WebGLProgram, string], WebGLUniformLocation | null>(
    prototype,
    'getUniformLocation',
    (inner) =>
      function (...args) {
        const location = inner.apply(this, args);
        const context = find(this);
        if (location) context.uniforms.set(location, context.program(args[0]).place(String(args[1])));
        return location;
      },
  );
}

export function skipWebGlDraws(pixels: PixelDemand): void {
  const owners = new WeakMap<object, () => Context>();
  const followed = new WeakSet<object>();
  const adopt = (extension: object, owner: () => Context) => {
    owners.set(extension, owner);
    const prototype = Object.getPrototypeOf(extension);
    if (followed.has(prototype)) return;
    followed.add(prototype);
    follow(prototype, (receiver) => (owners.get(receiver) ?? owner)());
    // Its draws write to images that no framebuffer lists.
    after(prototype, 'beginPixelLocalStorageWEBGL', () => pixels.miss(0));
  };
  for (const path of GL_PROTOTYPES) {
    const prototype = lookUp(path);
    if (prototype) followContexts(prototype, pixels, adopt);
  }
}
