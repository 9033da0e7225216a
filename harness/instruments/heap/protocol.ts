import * as z from 'zod';
import { positionSchema } from '../../model/position.js';

/** What only the page can weigh, since V8 does not know its size. */
const pageWeightsSchema = z.object({ blobs: z.number(), media: z.number(), text: z.number(), modules: z.number() });

export const pageWeighingSchema = z.object({
  weights: pageWeightsSchema,
  /** The WebAssembly memories and the bitmaps. */
  noted: z.number(),
  /** They are weighed with their text, and not with the other nodes. */
  textNodes: z.number(),
  /** It has dropped its notes of objects that died, so the heap holds new garbage. */
  hasSwept: z.boolean(),
  /** The object URLs of other realms that this one has revoked. */
  revoked: z.array(z.string()),
});

export const pageGrowthSchema = z.array(
  z.object({
    part: z.enum([...pageWeightsSchema.keyof().options, 'external', 'buffers']),
    className: z.string(),
    /** Empty where the page does not know the holder. */
    path: z.string(),
    bytes: z.number(),
    stack: z.array(positionSchema),
  }),
);

export type PageWeighing = z.infer<typeof pageWeighingSchema>;
export type PageGrowth = z.infer<typeof pageGrowthSchema>[number];

/**
 * Memory is weighed in parts, so that a change in one does not hide a leak in another. `external` is what V8 is told
 * of besides array buffers: WebAssembly memory, canvases and image bitmaps. `modules` is what is in use inside
 * WebAssembly memories.
 */
export const PARTS = ['objects', 'buffers', 'nodes', 'external', 'modules', 'blobs', 'media', 'text'] as const;
export type Part = (typeof PARTS)[number];
/** In bytes, or in bytes a step. */
export type Weights = Record<Part, number>;

export const byPart = (weigh: (part: Part) => number) =>
  Object.fromEntries(PARTS.map((part) => [part, weigh(part)])) as Weights;
