export interface Size {
  width: number;
  height: number;
}

const MOST_TILES = 256;

/** The square tiles over which a target's work is summed. Those of the last column and row may be cut short. */
export function tilesOf({ width, height }: Size): { side: number; columns: number; rows: number } {
  const side = Math.max(1, Math.ceil(Math.max(width, height) / MOST_TILES));
  return { side, columns: Math.ceil(width / side), rows: Math.ceil(height / side) };
}
