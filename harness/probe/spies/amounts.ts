import { SLOT, type Tally } from '../tally.js';

export function countRedundant(tally: Tally, changed: boolean): void {
  if (!changed) tally.add(SLOT.redundantCalls, 1);
}

export function countDraws(tally: Tally, draws: number, vertices: number): void {
  tally.add(SLOT.draws, draws);
  tally.add(SLOT.vertices, vertices);
}

export function countBufferUpload(tally: Tally, bytes: number): void {
  tally.add(SLOT.uploads, 1);
  tally.add(SLOT.bufferBytes, bytes);
}

export function countTextureUpload(tally: Tally, bytes: number): void {
  tally.add(SLOT.uploads, 1);
  tally.add(SLOT.textureBytes, bytes);
}
