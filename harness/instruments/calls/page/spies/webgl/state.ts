import { countRedundant } from '../amounts.js';
import type { Setting } from '../setting.js';
import type { Rule, Rules } from '../spy.js';
import type { Context } from './context.js';
import { BACK, FRONT } from './enums.js';

/** Applies a call to the shadow, and says whether it changed anything. */
type Apply = (gl: Context, a: number, b: number, c: number, d: number, e: number) => boolean;

function setter(apply: Apply): Rule<Context> {
  return {
    counts: 'stateChanges',
    effect: (gl, a: number, b: number, c: number, d: number, e: number) =>
      countRedundant(gl.counters, apply(gl, a, b, c, d, e)),
  };
}

// Arguments are compared as the browser reads them, so that `depthMask(1)` repeats `depthMask(true)`.
const float = Math.fround;
const flag = (value: unknown): number => (value ? 1 : 0);
const unit = (value: number): number => Math.min(1, Math.max(0, float(value)));

function setFaces(setting: Setting, face: number, a: number, b = 0, c = 0): boolean {
  if (face === FRONT || face === BACK) return setting.setLane(face - FRONT, a, b, c);
  return setting.set(a, b, c);
}

/** A negative size is refused, which is neither a change to the shadow nor a repetition. */
function setBox(setting: Setting, x: number, y: number, width: number, height: number): boolean {
  return (width | 0) < 0 || (height | 0) < 0 || setting.set(x | 0, y | 0, width | 0, height | 0);
}

export const STATE_RULES: Rules<Context> = {
  enable: setter((gl, name) => gl.capability(name >>> 0).set(1)),
  disable: setter((gl, name) => gl.capability(name >>> 0).set(0)),
  enableiOES: setter((gl, _name, buffer) => gl.settings.blend.setLane(buffer >>> 0, 1)),
  disableiOES: setter((gl, _name, buffer) => gl.settings.blend.setLane(buffer >>> 0, 0)),

  depthFunc: setter((gl, func) => gl.settings.depthFunc.set(func >>> 0)),
  depthMask: setter((gl, mask) => gl.settings.depthMask.set(flag(mask))),
  depthRange: setter((gl, near, far) => gl.settings.depthRange.set(unit(near), unit(far))),
  polygonOffset: setter((gl, factor, units) => gl.settings.polygonOffset.set(float(factor), float(units))),
  polygonOffsetClampEXT: setter((gl, factor, units, clamp) =>
    gl.settings.polygonOffset.set(float(factor), float(units), float(clamp)),
  ),

  blendColor: setter((gl, r, g, b, a) => gl.settings.blendColor.set(float(r), float(g), float(b), float(a))),
  blendEquation: setter((gl, mode) => gl.settings.blendEquation.set(mode >>> 0, mode >>> 0)),
  blendEquationSeparate: setter((gl, rgb, alpha) => gl.settings.blendEquation.set(rgb >>> 0, alpha >>> 0)),
  blendEquationiOES: setter((gl, buffer, mode) =>
    gl.settings.blendEquation.setLane(buffer >>> 0, mode >>> 0, mode >>> 0),
  ),
  blendEquationSeparateiOES: setter((gl, buffer, rgb, alpha) =>
    gl.settings.blendEquation.setLane(buffer >>> 0, rgb >>> 0, alpha >>> 0),
  ),
  blendFunc: setter((gl, from, to) => gl.settings.blendFunc.set(from >>> 0, to >>> 0, from >>> 0, to >>> 0)),
  blendFuncSeparate: setter((gl, from, to, fromAlpha, toAlpha) =>
    gl.settings.blendFunc.set(from >>> 0, to >>> 0, fromAlpha >>> 0, toAlpha >>> 0),
  ),
  blendFunciOES: setter((gl, buffer, from, to) =>
    gl.settings.blendFunc.setLane(buffer >>> 0, from >>> 0, to >>> 0, from >>> 0, to >>> 0),
  ),
  blendFuncSeparateiOES: setter((gl, buffer, from, to, fromAlpha, toAlpha) =>
    gl.settings.blendFunc.setLane(buffer >>> 0, from >>> 0, to >>> 0, fromAlpha >>> 0, toAlpha >>> 0),
  ),
  colorMask: setter((gl, r, g, b, a) => gl.settings.colorMask.set(flag(r), flag(g), flag(b), flag(a))),
  colorMaskiOES: setter((gl, buffer, r, g, b, a) =>
    gl.settings.colorMask.setLane(buffer >>> 0, flag(r), flag(g), flag(b), flag(a)),
  ),

  stencilFunc: setter((gl, func, reference, mask) =>
    gl.settings.stencilFunc.set(func >>> 0, reference | 0, mask >>> 0),
  ),
  stencilFuncSeparate: setter((gl, face, func, reference, mask) =>
    setFaces(gl.settings.stencilFunc, face >>> 0, func >>> 0, reference | 0, mask >>> 0),
  ),
  stencilMask: setter((gl, mask) => gl.settings.stencilMask.set(mask >>> 0)),
  stencilMaskSeparate: setter((gl, face, mask) => setFaces(gl.settings.stencilMask, face >>> 0, mask >>> 0)),
  stencilOp: setter((gl, fail, depthFail, pass) => gl.settings.stencilOp.set(fail >>> 0, depthFail >>> 0, pass >>> 0)),
  stencilOpSeparate: setter((gl, face, fail, depthFail, pass) =>
    setFaces(gl.settings.stencilOp, face >>> 0, fail >>> 0, depthFail >>> 0, pass >>> 0),
  ),

  cullFace: setter((gl, face) => gl.settings.cullFace.set(face >>> 0)),
  frontFace: setter((gl, winding) => gl.settings.frontFace.set(winding >>> 0)),
  viewport: setter((gl, x, y, width, height) => setBox(gl.settings.viewport, x, y, width, height)),
  scissor: setter((gl, x, y, width, height) => setBox(gl.settings.scissor, x, y, width, height)),
};
