import * as z from 'zod';

/** What one canvas last showed. Page code imports only the type. */
export const canvasPictureSchema = z.object({
  width: z.number().int().positive(),
  height: z.number().int().positive(),
  /** RGBA, in base64. */
  pixels: z.string(),
  blank: z.boolean(),
});
export type CanvasPicture = z.infer<typeof canvasPictureSchema>;
