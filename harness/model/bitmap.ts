export interface Bitmap {
  width: number;
  height: number;
  /** RGBA, row by row from the top. */
  data: Uint8Array | Uint8ClampedArray;
}

/** The longer side of a picture in a result, and of its thumbnail in a baseline. */
export const PICTURE_SIDE = 256;
export const THUMBNAIL_SIDE = 64;

/** Shrinks to fit `side` by averaging boxes, which gives the same bytes on every machine. */
export function shrink(source: Bitmap, side: number): Bitmap {
  const scale = side / Math.max(source.width, source.height);
  if (scale >= 1) return source;
  const width = Math.max(1, Math.round(source.width * scale));
  const height = Math.max(1, Math.round(source.height * scale));
  const sums = new Float64Array(width * height * 4);
  const sizes = new Uint32Array(width * height);
  for (let y = 0, from = 0; y < source.height; y++) {
    const row = Math.floor((y * height) / source.height) * width;
    for (let x = 0; x < source.width; x++) {
      const box = row + Math.floor((x * width) / source.width);
      (sizes[box] as number)++;
      for (let channel = 0; channel < 4; channel++)
        (sums[box * 4 + channel] as number) += source.data[from++] as number;
    }
  }
  return { width, height, data: Uint8ClampedArray.from(sums, (sum, index) => sum / (sizes[index >> 2] as number)) };
}
