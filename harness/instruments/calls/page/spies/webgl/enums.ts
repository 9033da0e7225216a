// Spelt out because a realm may have no WebGL2RenderingContext to read them from.
export const DEPTH_BUFFER_BIT = 0x0100;
export const FRONT = 0x0404;
export const BACK = 0x0405;
export const BLEND = 0x0be2;
export const DITHER = 0x0bd0;
export const DEPTH = 0x1801;
export const UNSIGNED_BYTE = 0x1401;

export const ELEMENT_ARRAY_BUFFER = 0x8893;
export const UNIFORM_BUFFER = 0x8a11;
export const TRANSFORM_FEEDBACK_BUFFER = 0x8c8e;
export const FRAMEBUFFER = 0x8d40;
export const DRAW_FRAMEBUFFER = 0x8ca9;

export const TEXTURE0 = 0x84c0;
export const TEXTURE_2D = 0x0de1;
export const TEXTURE_3D = 0x806f;
export const TEXTURE_2D_ARRAY = 0x8c1a;
export const TEXTURE_CUBE_MAP = 0x8513;
export const TEXTURE_CUBE_MAP_POSITIVE_X = 0x8515;
export const TEXTURE_BASE_LEVEL = 0x813c;
export const TEXTURE_MAX_LEVEL = 0x813d;

/** A GLsizei as the browser reads it, whatever the page passed. A negative one is an error and does nothing. */
export function sizei(value: number): number {
  return Math.max(0, value | 0);
}
