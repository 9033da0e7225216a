import type { ProbeSettings } from '../../model/protocol.js';
import { observation } from '../hooks/observation.js';
import { after } from '../hooks/patch.js';
import { type GL, GL_PROTOTYPES, type Surfaces } from './surfaces.js';

export const GL_DRAWS = [
  'drawArrays',
  'drawElements',
  'drawArraysInstanced',
  'drawElementsInstanced',
  'drawRangeElements',
];
export const GL_PAINTS = ['clear', 'clearBufferfv', 'blitFramebuffer'];
export const GPU_DRAWS = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect', 'executeBundles'];
export const GPU_DISPATCHES = ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'];
const EXTENSION_DRAW = /^(multiDraw|draw(Arrays|Elements))/;

/** Told after each draw of a context, and after each submit that holds a draw. */
export type DrawListener = (source: GL | GPUQueue) => void;

/**
 * Marks the surfaces that draw. In a timed load the hooks come off at the first draw, so that timed frames call the
 * browser directly. Where a blank canvas is allowed, clearing it counts as drawing.
 */
export function watchDraws(
  surfaces: Surfaces,
  listeners: readonly DrawListener[],
  { allowsBlank, counting }: ProbeSettings,
): void {
  const restores: (() => void)[] = [];
  const markDrawn = (surface: { drawn: boolean } | undefined) => {
    if (surface) surface.drawn = true;
    if (!counting) for (const restore of restores.splice(0)) restore();
  };

  let lastDrawn: GL | undefined;
  const drew = (gl: GL) => {
    if (gl !== lastDrawn) markDrawn(surfaces.contexts.get(gl));
    lastDrawn = gl;
    for (const listener of listeners) listener(gl);
  };
  const watched = new WeakSet<object>();
  const watchExtension = (gl: GL, extension: Record<string, unknown> | null) => {
    if (!extension || watched.has(extension)) return;
    watched.add(extension);
    for (const name in extension) {
      if (EXTENSION_DRAW.test(name)) restores.push(after(extension, name, () => drew(gl)));
    }
  };
  const glDrawing = allowsBlank ? [...GL_DRAWS, ...GL_PAINTS] : GL_DRAWS;
  for (const path of GL_PROTOTYPES) {
    restores.push(after(path, 'getExtension', watchExtension), ...glDrawing.map((name) => after(path, name, drew)));
  }

  let encoded: 'draws' | 'dispatches' | undefined;
  const submitted = (queue: GPUQueue) => {
    if (observation.paused) return;
    if (encoded === 'draws') for (const listener of listeners) listener(queue);
    if (encoded) markDrawn([...surfaces.devices].find(([device]) => device.queue === queue)?.[1]);
    encoded = undefined;
  };
  const gpuDrawing = allowsBlank ? [...GPU_DRAWS, 'end'] : GPU_DRAWS;
  const encodes = (work: typeof encoded) => () => {
    if (!observation.paused && encoded !== 'draws') encoded = work;
  };
  restores.push(
    ...gpuDrawing.map((name) => after('GPURenderPassEncoder.prototype', name, encodes('draws'))),
    ...GPU_DISPATCHES.map((name) => after('GPUComputePassEncoder.prototype', name, encodes('dispatches'))),
    after('GPUQueue.prototype', 'submit', submitted),
  );
}
