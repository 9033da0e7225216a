/** Any TexImageSource. It may come from another realm, so it is known by its members and not by its class. */
export type Source = { width: number; height: number } & Partial<
  Record<`${'natural' | 'video' | 'display'}${'Width' | 'Height'}`, number> & { currentSrc: string }
>;

/** An SVG image is rasterised at the size of its element; any other is uploaded at its own. */
const isSvg = (source: Source): boolean => /^data:image\/svg|^[^?#]*\.svgz?([?#]|$)/i.test(source.currentSrc ?? '');

export const widthOf = (source: Source): number =>
  source.videoWidth ?? source.displayWidth ?? (isSvg(source) ? undefined : source.naturalWidth) ?? source.width;
export const heightOf = (source: Source): number =>
  source.videoHeight ?? source.displayHeight ?? (isSvg(source) ? undefined : source.naturalHeight) ?? source.height;

/** The short forms of the 2D calls end with format, type and source, where the long ones have numbers. */
export const isSource = (argument: unknown): argument is Source => typeof argument === 'object' && argument !== null;
