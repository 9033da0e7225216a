import { PNG } from 'pngjs';
import type { Bitmap } from './bitmap.js';

/** An opaque PNG, in base64. */
export function encodePng({ width, height, data }: Bitmap): string {
  const png = Object.assign(new PNG(), {
    width,
    height,
    data: Buffer.from(data.buffer, data.byteOffset, data.byteLength),
  });
  return PNG.sync.write(png, { colorType: 2, filterType: 4, deflateStrategy: 0, deflateLevel: 6 }).toString('base64');
}

export function decodePng(base64: string): Bitmap {
  return PNG.sync.read(Buffer.from(base64, 'base64'));
}
