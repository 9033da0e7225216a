import { type Counters, SLOT } from './counters.js';

export function countRedundant(counters: Counters, changed: boolean): void {
  if (!changed) counters.add(SLOT.redundantCalls, 1);
}

export function countDraws(counters: Counters, draws: number, vertices: number): void {
  counters.add(SLOT.draws, draws);
  counters.add(SLOT.vertices, vertices);
}

export function countBufferUpload(counters: Counters, bytes: number): void {
  counters.add(SLOT.uploads, 1);
  counters.add(SLOT.bufferBytes, bytes);
}

export function countTextureUpload(counters: Counters, bytes: number): void {
  counters.add(SLOT.uploads, 1);
  counters.add(SLOT.textureBytes, bytes);
}
