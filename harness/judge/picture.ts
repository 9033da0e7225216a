import pixelmatch from 'pixelmatch';
import { type Bitmap, shrink, THUMBNAIL_SIDE } from '../model/bitmap.js';
import { decodePng, encodePng } from '../model/png.js';
import type { Finding, Measurement } from '../model/result.js';
import { hasFallen } from './counts.js';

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

/** A changed picture is reported. It fails when less was drawn too, since that would otherwise look like a gain. */
export function judgePicture(head: Measurement, base: Measurement): Finding[] {
  const share = base.picture === undefined ? 0 : thumbnailDifference(head.picture, base.picture);
  if (share <= SAME_PICTURE) return [];
  const phase = base.metrics['frame.draws'] === 0 ? 'startup' : 'frame';
  const metric = [`${phase}.draws`, `${phase}.vertices`].find((name) => hasFallen(name, head, base));
  const changed = `The picture changed in ${formatShare(share)} of its pixels`;
  if (metric === undefined) return [{ kind: 'picture', fails: false, message: `${changed}.` }];
  return [
    {
      kind: 'picture',
      fails: true,
      metric,
      message: `${changed} and ${metric} fell: something may no longer be drawn.`,
    },
  ];
}
