import type { ProbeSettings } from '../model/protocol.js';
import type { Album, Canvas } from './album.js';
import { nextTask } from './browser-tasks.js';
import { after, afterChange } from './patch.js';
import { type GL, GL_PROTOTYPES, type Surfaces } from './surfaces.js';
import type { Tally } from './tally.js';

export const GL_DRAWS = [
  'drawArrays',
  'drawElements',
  'drawArraysInstanced',
  'drawElementsInstanced',
  'drawRangeElements',
];
const GL_PAINTS = ['clear', 'clearBufferfv', 'blitFramebuffer'];
const GPU_DRAWS = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect', 'executeBundles'];
const GPU_DISPATCHES = ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'];
const EXTENSION_DRAW = /^(multiDraw|draw(Arrays|Elements))/;

/**
 * Marks the surfaces that draw, and tells the album which canvases changed. The timing pass has no album: there the
 * hooks come off at the first draw, so that timed frames call the browser directly. Where a blank canvas is allowed,
 * clearing it counts as drawing.
 */
export function watchDraws(
  surfaces: Surfaces,
  tally: Tally,
  album: Album | undefined,
  { allowsBlank }: ProbeSettings,
): void {
  const restores: (() => void)[] = [];
  const markDrawn = (surface: { drawn: boolean } | undefined) => {
    if (surface) surface.drawn = true;
    if (!album) for (const restore of restores.splice(0)) restore();
  };

  const painted = (gl: GL) => {
    if (!album || album.isTouched(gl.canvas)) return;
    if (tally.unobserved(() => gl.getParameter(gl.FRAMEBUFFER_BINDING)) === null) album.touch(gl.canvas);
  };
  let lastDrawn: GL | undefined;
  const drew = (gl: GL) => {
    if (gl !== lastDrawn) {
      markDrawn(surfaces.contexts.get(gl));
      album?.expect(gl.canvas);
    }
    lastDrawn = gl;
    painted(gl);
  };
  const watched = new WeakSet<object>();
  const watchExtension = (gl: GL, extension: Record<string, unknown> | null) => {
    if (!extension || watched.has(extension)) return;
    watched.add(extension);
    for (const name in extension) {
      if (EXTENSION_DRAW.test(name)) restores.push(after(extension, name, () => drew(gl)));
    }
  };
  for (const path of GL_PROTOTYPES) {
    restores.push(after(path, 'getExtension', watchExtension), ...GL_DRAWS.map((name) => after(path, name, drew)));
    if (allowsBlank) restores.push(...GL_PAINTS.map((name) => after(path, name, drew)));
    else if (album) for (const name of GL_PAINTS) after(path, name, painted);
  }

  for (const path of album ? ['HTMLCanvasElement.prototype', 'OffscreenCanvas.prototype'] : []) {
    for (const side of ['width', 'height']) afterChange(path, side, (canvas: Canvas) => album?.resized(canvas));
  }

  let encoded: 'draws' | 'dispatches' | undefined;
  const drawing = allowsBlank ? [...GPU_DRAWS, 'end'] : GPU_DRAWS;
  restores.push(
    ...drawing.map((name) => after('GPURenderPassEncoder.prototype', name, () => (encoded = 'draws'))),
    ...GPU_DISPATCHES.map((name) => after('GPUComputePassEncoder.prototype', name, () => (encoded ??= 'dispatches'))),
  );
  const configured = new Map<Canvas, GPUQueue>();
  const configure = ({ canvas }: GPUCanvasContext, _: unknown, settings: unknown) =>
    configured.set(canvas, (settings as GPUCanvasConfiguration).device.queue);
  // A canvas's texture lasts until the browser next presents, so only a submit in the same task can draw to it.
  const acquired = new Set<Canvas>();
  const acquire = ({ canvas }: GPUCanvasContext) => {
    if (acquired.size === 0) void nextTask().then(() => acquired.clear());
    acquired.add(canvas);
  };
  const submitted = (queue: GPUQueue) => {
    for (const canvas of acquired) album?.touch(canvas);
    for (const [canvas, owner] of configured) if (encoded === 'draws' && owner === queue) album?.expect(canvas);
    if (encoded) markDrawn([...surfaces.devices].find(([device]) => device.queue === queue)?.[1]);
    encoded = undefined;
  };
  restores.push(
    after('GPUCanvasContext.prototype', 'configure', configure),
    after('GPUCanvasContext.prototype', 'getCurrentTexture', acquire),
    after('GPUQueue.prototype', 'submit', submitted),
  );
}
