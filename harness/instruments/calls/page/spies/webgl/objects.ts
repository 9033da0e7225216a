import { sourceBytes } from '../../../../../page/graphics/byte-sizes.js';
import { SLOT } from '../counters.js';
import { Resource } from '../live-resources.js';
import { each, type Rule, type Rules } from '../spy.js';
import { setDrawFramebuffer } from './bindings.js';
import type { Context } from './context.js';
import { Shader, Texture, TransformFeedback, VertexArray } from './resources.js';

function creator(Kind: typeof Resource, { isSingleUse = false } = {}): Rule<Context> {
  return {
    made(gl, handle: object | null) {
      if (!handle) return undefined;
      gl.resources.set(handle, new Kind(gl.live, handle));
      if (isSingleUse) gl.counters.singleUse++;
      return handle;
    },
  };
}

/** Deleting an object unbinds it from the context and from the containers that are bound, but not from others. */
function deleter(unbind?: (gl: Context, resource: object) => void): Rule<Context> {
  return {
    effect(gl, handle: object | null) {
      const resource = gl.usable(handle);
      if (resource) unbind?.(gl, resource);
      return resource?.delete();
    },
  };
}

export const OBJECT_RULES: Rules<Context> = {
  ...each(
    'createBuffer createFramebuffer createProgram createRenderbuffer createSampler createQuery createQueryEXT',
    creator(Resource),
  ),
  ...each('createVertexArray createVertexArrayOES', creator(VertexArray)),
  fenceSync: creator(Resource, { isSingleUse: true }),
  createShader: creator(Shader),
  createTexture: creator(Texture),
  createTransformFeedback: creator(TransformFeedback),

  // A deleted program stays in use until another replaces it.
  ...each('deleteProgram deleteShader deleteSampler deleteQuery deleteQueryEXT deleteSync', deleter()),
  deleteBuffer: deleter((gl, buffer) => {
    for (const [target, bound] of gl.buffers) if (bound === buffer) gl.buffers.set(target, null);
    if (gl.vertexArray.elements === buffer) gl.vertexArray.elements = null;
    for (const ranges of [gl.uniformRanges, gl.transformFeedback.ranges]) {
      // Unlike a loop, this skips the holes of a sparse array.
      ranges.forEach((range) => {
        if (range.buffer === buffer) range.buffer = null;
      });
    }
  }),
  deleteTexture: deleter(({ textures }, texture) => {
    for (let slot = 0; slot < textures.length; slot++) if (textures[slot] === texture) textures[slot] = null;
  }),
  deleteFramebuffer: deleter((gl, framebuffer) => {
    if (gl.drawFramebuffer === framebuffer) setDrawFramebuffer(gl, null);
  }),
  deleteRenderbuffer: deleter((gl, renderbuffer) => {
    if (gl.renderbuffer === renderbuffer) gl.renderbuffer = null;
  }),
  deleteTransformFeedback: deleter((gl, feedback) => {
    if (gl.transformFeedback === feedback) gl.transformFeedback = gl.defaultTransformFeedback;
  }),
  ...each(
    'deleteVertexArray deleteVertexArrayOES',
    deleter((gl, vertexArray) => {
      if (gl.vertexArray === vertexArray) gl.vertexArray = gl.defaultVertexArray;
    }),
  ),

  shaderSource: {
    effect(gl, handle: object, source: string) {
      const shader = gl.resources.get(handle);
      if (shader instanceof Shader) shader.sourceBytes = sourceBytes(source);
    },
  },
  compileShader: {
    counts: 'shaderCompiles',
    effect(gl, handle: object) {
      const shader = gl.resources.get(handle);
      if (shader instanceof Shader) gl.counters.add(SLOT.shaderBytes, shader.sourceBytes);
    },
  },
  linkProgram: { counts: 'pipelines' },

  getExtension: {
    made(gl, extension: object | null) {
      if (extension) gl.adopt(extension);
    },
  },
  loseContext: { effect: (gl) => gl.live.close() },
};
