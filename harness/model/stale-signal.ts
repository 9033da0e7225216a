/** Starts the console message by which a page says that skipped draws were needed. A `FrameRange` follows, as JSON. */
export const STALE_SIGNAL = 'framegate needs the draws of the frames ';

/** The numbers of a first and a last frame. Without a last one it has no end. */
export type FrameRange = [first: number, last?: number];
