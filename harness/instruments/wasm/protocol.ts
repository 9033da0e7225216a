// What the page half tells Node. Page code imports only the types.

import * as z from 'zod';
import { positionSchema } from '../../model/position.js';

/** A realm's running totals. One that has seen no module, and has lost no worker, gives none. */
export const readingSchema = z
  .object({
    wasmOps: z.number(),
    wasmBytes: z.number(),
    workerSeed: z.number().optional(),
    /** The instructions that each of its workers handed over before it waited. Their own readings leave them out. */
    handedOver: z.array(z.number()),
    /** Whether one of its workers runs a module and has never waited, so that only its own readings tell of it. */
    hasReadWorkers: z.boolean(),
    lostWorkers: z.number(),
    silentWorkers: z.number(),
    /** Why one of its instances cannot be counted. */
    loss: z.string().optional(),
  })
  .optional();

/** Where work was done. Instructions are sampled, and bytes are not. */
export const samplesSchema = z.array(
  z.object({
    work: z.enum(['wasmOps', 'wasmBytes']),
    amount: z.number(),
    stack: z.array(positionSchema),
    /** The function that script called, and the one that was running. One without a name has its index. */
    entry: z.string(),
    leaf: z.string(),
  }),
);

export type Reading = NonNullable<z.infer<typeof readingSchema>>;
export type Sample = z.infer<typeof samplesSchema>[number];
