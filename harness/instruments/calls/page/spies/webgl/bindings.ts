import { countRedundant } from '../amounts.js';
import { SLOT } from '../counters.js';
import type { Resource } from '../live-resources.js';
import { each, type Rules } from '../spy.js';
import type { Context } from './context.js';
import {
  DRAW_FRAMEBUFFER,
  ELEMENT_ARRAY_BUFFER,
  FRAMEBUFFER,
  TEXTURE0,
  TRANSFORM_FEEDBACK_BUFFER,
  UNIFORM_BUFFER,
} from './enums.js';
import type { Texture, TransformFeedback, VertexArray } from './resources.js';

type Handle = object | null;

function setBuffer(gl: Context, target: number, buffer: Resource | null): boolean {
  if (gl.buffer(target) === buffer) return false;
  if (target === ELEMENT_ARRAY_BUFFER) gl.vertexArray.elements = buffer;
  else gl.buffers.set(target, buffer);
  return true;
}

/** An indexed bind sets the target's generic binding too, so it is redundant only when neither changes. */
function bindRange(gl: Context, target: number, index: number, handle: Handle, offset: number, size: number): void {
  const buffer = gl.usable(handle);
  if (buffer === undefined || (target !== UNIFORM_BUFFER && target !== TRANSFORM_FEEDBACK_BUFFER)) return;
  const ranges = target === UNIFORM_BUFFER ? gl.uniformRanges : gl.transformFeedback.ranges;
  ranges[index] ??= { buffer: null, offset: 0, size: 0 };
  const range = ranges[index];
  const changed = range.buffer !== buffer || (buffer !== null && (range.offset !== offset || range.size !== size));
  range.buffer = buffer;
  range.offset = offset;
  range.size = size;
  countRedundant(gl.counters, setBuffer(gl, target, buffer) || changed);
}

export function setDrawFramebuffer(gl: Context, framebuffer: Resource | null): void {
  if (gl.drawFramebuffer !== framebuffer) gl.counters.add(SLOT.passes, 1);
  gl.drawFramebuffer = framebuffer;
}

export const BINDING_RULES: Rules<Context> = {
  useProgram: {
    counts: 'bindings',
    effect(gl, handle: Handle) {
      const program = gl.usable(handle);
      if (program === undefined) return;
      countRedundant(gl.counters, gl.program !== program);
      gl.program = program;
    },
  },
  bindBuffer: {
    counts: 'bindings',
    effect(gl, target: number, handle: Handle) {
      const buffer = gl.usable(handle);
      if (buffer !== undefined) countRedundant(gl.counters, setBuffer(gl, target >>> 0, buffer));
    },
  },
  bindBufferBase: {
    counts: 'bindings',
    effect: (gl, target: number, index: number, handle: Handle) =>
      bindRange(gl, target >>> 0, index >>> 0, handle, 0, 0),
  },
  bindBufferRange: {
    counts: 'bindings',
    effect: (gl, target: number, index: number, handle: Handle, offset: number, size: number) =>
      bindRange(gl, target >>> 0, index >>> 0, handle, Math.trunc(offset) || 0, Math.trunc(size) || 0),
  },
  bindTexture: {
    counts: 'bindings',
    effect(gl, target: number, handle: Handle) {
      const texture = gl.usable<Texture>(handle);
      const slot = gl.textureSlot(target >>> 0);
      if (texture === undefined || slot < 0) return;
      if (texture) {
        texture.target ||= target >>> 0;
        if (texture.target !== target >>> 0) return;
      }
      countRedundant(gl.counters, gl.textures[slot] !== texture);
      gl.textures[slot] = texture;
    },
  },
  ...each<Context>('bindVertexArray bindVertexArrayOES', {
    counts: 'bindings',
    effect(gl, handle: Handle) {
      const named = gl.usable<VertexArray>(handle);
      if (named === undefined) return;
      const vertexArray = named ?? gl.defaultVertexArray;
      countRedundant(gl.counters, gl.vertexArray !== vertexArray);
      gl.vertexArray = vertexArray;
    },
  }),
  bindFramebuffer: {
    effect(gl, target: number, handle: Handle) {
      const framebuffer = gl.usable(handle);
      const isDrawTarget = target >>> 0 === FRAMEBUFFER || target >>> 0 === DRAW_FRAMEBUFFER;
      if (isDrawTarget && framebuffer !== undefined) setDrawFramebuffer(gl, framebuffer);
    },
  },

  // These are not among the bindings that count, but they decide what later calls act on.
  activeTexture: {
    effect(gl, name: number) {
      const unit = (name >>> 0) - TEXTURE0;
      if (unit >= 0 && unit < gl.traits.textureUnits) gl.activeUnit = unit;
    },
  },
  bindRenderbuffer: {
    effect(gl, _target: number, handle: Handle) {
      const renderbuffer = gl.usable(handle);
      if (renderbuffer !== undefined) gl.renderbuffer = renderbuffer;
    },
  },
  bindTransformFeedback: {
    effect(gl, _target: number, handle: Handle) {
      const feedback = gl.usable<TransformFeedback>(handle);
      if (feedback !== undefined) gl.transformFeedback = feedback ?? gl.defaultTransformFeedback;
    },
  },
};
