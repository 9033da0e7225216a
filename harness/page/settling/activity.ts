import type { RealmState } from '../../model/protocol.js';
import { type DrawListener, GPU_DISPATCHES, GPU_DRAWS } from '../graphics/draw-watch.js';
import { GL_PROTOTYPES } from '../graphics/surfaces.js';
import { observation } from '../hooks/observation.js';
import { after } from '../hooks/patch.js';

const PIPELINES = ['Render', 'Compute'].flatMap((kind) => [`create${kind}Pipeline`, `create${kind}PipelineAsync`]);

/** Keeps `totals` up to date, whichever instruments are on. WebGL's draws come through the returned listener. */
export function watchActivity(totals: RealmState['activity']): DrawListener {
  const counter = (name: keyof typeof totals) => () => {
    if (!observation.paused) totals[name]++;
  };
  const [drew, linked, madeTexture] = [counter('draws'), counter('programs'), counter('textures')];
  for (const path of GL_PROTOTYPES) after(path, 'linkProgram', linked);
  for (const path of [...GL_PROTOTYPES, 'GPUDevice.prototype']) after(path, 'createTexture', madeTexture);
  for (const name of PIPELINES) after('GPUDevice.prototype', name, linked);
  for (const name of GPU_DRAWS) after('GPURenderPassEncoder.prototype', name, drew);
  for (const name of GPU_DISPATCHES) after('GPUComputePassEncoder.prototype', name, drew);
  return (source) => 'canvas' in source && drew();
}
