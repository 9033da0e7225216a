import pixelmatch from 'pixelmatch';
import { type Bitmap, shrink, THUMBNAIL_SIDE } from './bitmap.js';
import { decodePng, encodePng } from './png.js';

/** The share of pixels that may differ in pictures that are the same. */
export const SAME_PICTURE = 0.01;

const thumbnail = (png: string) => shrink(decodePng(png), THUMBNAIL_SIDE);

export const thumbnailOf = (png: string): string => encodePng(thumbnail(png));

function differingShare(a: Bitmap, b: Bitmap): number {
  if (a.width !== b.width || a.height !== b.height) return 1;
  return pixelmatch(a.data, b.data, undefined, a.width, a.height, { includeAA: true }) / (a.width * a.height);
}

/** The share of pixels that differ visibly. */
export function pictureDifference(a: string, b: string): number {
  return a === b ? 0 : differingShare(decodePng(a), decodePng(b));
}

/** The same, between thumbnails, which is how a picture is compared with a stored one. */
export function thumbnailDifference(a: string | undefined, b: string | undefined): number {
  if (a === b) return 0;
  return a === undefined || b === undefined ? 1 : differingShare(thumbnail(a), thumbnail(b));
}

export const formatShare = (share: number) => `${(share * 100).toFixed(1)}%`;
