// What the page half tells Node. Page code imports only the types.

import * as z from 'zod';
import { positionSchema } from '../../model/position.js';
import { CLASSES } from './spec.js';

const tallySchema = z.record(z.enum([...CLASSES, 'methods']), z.number());

/** Running totals. A realm that has not used Canvas 2D sends none. */
export const readingSchema = tallySchema.optional();
export type Reading = z.infer<typeof readingSchema>;

/** What each call site has done since it was last asked. A position is a script's URL, a line and a column. */
export const sitesSchema = z.array(
  z.object({ method: z.string(), stack: z.array(positionSchema), tally: tallySchema }),
);
export type Sites = z.infer<typeof sitesSchema>;
