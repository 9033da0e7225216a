import type { Advice, Evidence } from '../../../model/advice.js';
import type { EngineName } from '../../../model/object-names.js';
import { adviseOnBufferSizes, adviseOnRepeatedUploads } from './buffer-advice.js';
import { adviseOnInstancing, adviseOnRedrawing } from './draw-advice.js';
import type { Resources } from './resources.js';
import { adviseOnTextures } from './texture-advice.js';

/** The advice that comes from following a profile's draws and uploads. `frames` is the number measured. */
export function adviseOnWaste(found: Resources, frames: number, evidence: Evidence, engine?: EngineName): Advice[] {
  return [
    ...adviseOnInstancing(found, frames),
    ...adviseOnRedrawing(found, frames),
    ...adviseOnBufferSizes(found),
    ...adviseOnRepeatedUploads(found, frames),
    ...adviseOnTextures(found, evidence, engine),
  ];
}
