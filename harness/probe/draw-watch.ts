import type { Album } from './album.js';
import { nextTask } from './browser-tasks.js';
import { after } from './patch.js';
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
const GPU_DRAWS = {
  'GPURenderPassEncoder.prototype': ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect', 'executeBundles'],
  'GPUComputePassEncoder.prototype': ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'],
};
const EXTENSION_DRAW = /^(multiDraw|draw(Arrays|Elements))/;

/**
 * Marks the surfaces that draw, and tells the album which canvases changed. The timing pass has no album: there the
 * hooks come off at the first draw, so that timed frames call the browser directly.
 */
export function watchDraws(surfaces: Surfaces, tally: Tally, album: Album | undefined): void {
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
    if (gl !== lastDrawn) markDrawn(surfaces.contexts.get(gl));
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
    if (album) for (const name of GL_PAINTS) after(path, name, painted);
  }

  let hasEncoded = false;
  for (const [path, names] of Object.entries(GPU_DRAWS)) {
    restores.push(...names.map((name) => after(path, name, () => (hasEncoded = true))));
  }
  // A canvas's texture lasts until the browser next presents, so only a submit in the same task can draw to it.
  const acquired = new Set<HTMLCanvasElement | OffscreenCanvas>();
  const acquire = ({ canvas }: GPUCanvasContext) => {
    if (acquired.size === 0) void nextTask().then(() => acquired.clear());
    acquired.add(canvas);
  };
  const submitted = (queue: GPUQueue) => {
    for (const canvas of acquired) album?.touch(canvas);
    if (hasEncoded) markDrawn([...surfaces.devices].find(([device]) => device.queue === queue)?.[1]);
    hasEncoded = false;
  };
  restores.push(
    after('GPUCanvasContext.prototype', 'getCurrentTexture', acquire),
    after('GPUQueue.prototype', 'submit', submitted),
  );
}
