import { observation } from '../../hooks/observation.js';
import { type Contents, readOut } from '../images/contents.js';
import type { Context } from './context.js';
import { GL } from './enums.js';
import type { Image } from './images.js';

/** The positions of a draw's arguments. In a multi-draw, counts and offsets are lists, each followed by its start. */
export interface DrawForm {
  count: number;
  type?: number;
  offset?: number;
  draws?: number;
}

const ARRAYS = { count: 2 };
const ELEMENTS = { count: 1, type: 2, offset: 3 };
const MULTI_ELEMENTS = { count: 1, type: 3, offset: 4 };

export const DRAW_FORMS: Record<string, DrawForm> = {
  drawArrays: ARRAYS,
  drawArraysInstanced: ARRAYS,
  drawArraysInstancedANGLE: ARRAYS,
  drawArraysInstancedBaseInstanceWEBGL: ARRAYS,
  drawElements: ELEMENTS,
  drawElementsInstanced: ELEMENTS,
  drawElementsInstancedANGLE: ELEMENTS,
  drawElementsInstancedBaseVertexBaseInstanceWEBGL: ELEMENTS,
  drawRangeElements: { count: 3, type: 4, offset: 5 },
  multiDrawArraysWEBGL: { count: 3, draws: 5 },
  multiDrawArraysInstancedWEBGL: { count: 3, draws: 7 },
  multiDrawArraysInstancedBaseInstanceWEBGL: { count: 3, draws: 9 },
  multiDrawElementsWEBGL: { ...MULTI_ELEMENTS, draws: 6 },
  multiDrawElementsInstancedWEBGL: { ...MULTI_ELEMENTS, draws: 8 },
  multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL: { ...MULTI_ELEMENTS, draws: 12 },
};

const indexSize = (type: unknown) => (type === GL.UNSIGNED_INT ? 4 : type === GL.UNSIGNED_SHORT ? 2 : 1);

/**
 * Sets a draw's counts to 0, which the browser checks like any other draw and then drops. A count that may itself be
 * at fault stays, so that it raises its error. Returns whether the counts were changed.
 */
function empty(gl: Context, { count, type, offset, draws }: DrawForm, args: unknown[]): boolean {
  const isIndexed = type !== undefined && offset !== undefined;
  const size = isIndexed ? indexSize(args[type]) : 0;
  const bytes = isIndexed ? (gl.indexBytes.get(gl.ask.getParameter(GL.ELEMENT_ARRAY_BUFFER_BINDING)) ?? -1) : 0;
  if (draws === undefined) {
    const length = args[count] as number;
    if (!(length >= 0 && length < 2 ** 31 && (!isIndexed || Number(args[offset]) + length * size <= bytes)))
      return false;
    args[count] = 0;
    return true;
  }
  const item = (list: number, index: number) => Object(args[list])[Number(args[list + 1]) + index];
  for (let index = 0; index < Number(args[draws]); index++) {
    const length = item(count, index);
    if (!(length >= 0 && (!isIndexed || item(offset, index) + length * size <= bytes))) return false;
  }
  args[count] = new Int32Array(Object(args[count]).length);
  return true;
}

function add(list: Contents[], images: readonly Image[]): void {
  for (let at = 0; at < images.length; at++) list.push((images[at] as Image).contents);
}

/** Follows a draw that is about to be made, and empties its arguments if nobody will probably see it. */
export function prepareDraw(gl: Context, form: DrawForm, args: unknown[]): void {
  const { ask, flow, query, transformFeedbacks } = gl;
  const inputs: Contents[] = [];
  const outputs: Contents[] = [];
  gl.addSampled(inputs);
  if (transformFeedbacks > 0) {
    readOut(inputs, flow.pixels, !observation.paused);
    if (ask.isEnabled(GL.RASTERIZER_DISCARD)) return;
  }
  const { drawn, depth, stencil } = gl.target();
  add(outputs, drawn);
  if (depth.length > 0 && ask.isEnabled(GL.DEPTH_TEST)) {
    add(inputs, depth);
    if (gl.clearable.depth) add(outputs, depth);
  }
  if (stencil.length > 0 && ask.isEnabled(GL.STENCIL_TEST)) {
    add(inputs, stencil);
    add(outputs, stencil);
  }
  if (query) readOut(inputs, flow.pixels, query === 'page');
  const isSkipped =
    !observation.paused && !query && transformFeedbacks === 0 && flow.canSkip(outputs) && empty(gl, form, args);
  flow.write(outputs, inputs, isSkipped ? 'skipped' : observation.paused ? 'harness' : 'page');
}
