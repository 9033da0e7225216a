// What the page half and Node say to each other. Page code imports only the types.

import * as z from 'zod';
import { positionSchema } from '../../../model/position.js';
import { AMOUNTS } from './amounts.js';
import type { Weights } from './weights.js';

/** What a page sends to have a shader instrumented. Each language adds what it needs; all of it is the cache's key. */
export const shaderRequestSchema = z.looseObject({ language: z.enum(['glsl', 'wgsl']), source: z.string() });
export type ShaderRequest = z.infer<typeof shaderRequestSchema>;
/** Pure, with a result that is JSON. It throws, with the reason, for a shader that it cannot meter. */
export type Instrumenter = (request: ShaderRequest, weights: Weights) => unknown;
export type ShaderReply<Metered> = { metered: Metered } | { error: string };

/** Nothing is metered once the measured frames are `over`. */
export type WorkPhase = 'startup' | 'frame' | 'over';

const amounts = z.record(z.enum(AMOUNTS), z.number());
export type Amounts = z.infer<typeof amounts>;

/** Work that could not be metered: why, as a clause, and the metrics that it belongs to. */
const lossSchema = z.object({ cause: z.string(), metrics: z.array(z.string()) });
export type Loss = z.infer<typeof lossSchema>;

export const readingSchema = z.object({
  totals: amounts,
  /** What telling unusual draws apart has added to the totals that are `REFINED`. */
  refined: amounts,
  losses: z.array(lossSchema),
  /** Whether any shader was metered, and metering has not ended in a failure. */
  hasMetered: z.boolean(),
});
export type Reading = z.infer<typeof readingSchema>;

const index = z.int().nonnegative();
const sceneObject = z.object({ name: z.string(), named: z.boolean(), path: z.string(), addedBy: z.array(index) });

/** The totals of all work in one phase that has the same cause. */
const chargeSchema = z.object({
  phase: z.enum(['startup', 'frame', 'hitch']),
  method: z.string(),
  stack: index,
  object: sceneObject.optional(),
  pass: z.string().optional(),
  program: z.string().optional(),
  amounts,
  /** `shaderOps` by shader function. */
  functions: z.record(z.string(), z.number()),
});
export type Charge = z.infer<typeof chargeSchema>;

/** The first of some draws that were measured together, and how many other objects those drew. */
const heatOwnerSchema = chargeSchema.pick({ object: true, program: true, stack: true }).extend({ others: index });
export type HeatOwner = z.infer<typeof heatOwnerSchema>;

/** One target's work in the last metered frame, summed over square tiles. */
const heatLayerSchema = z.object({
  /** The canvas that it belongs to: its number in the realm, and its size. */
  canvas: z.object({ id: index, width: index, height: index }),
  width: index,
  height: index,
  /** 32-bit floats in base64, row by row from the top. */
  fragments: z.base64(),
  ops: z.base64(),
  /** With causes: for each tile, in 16 bits and from 1, the place in `list` of what added most to it. */
  owners: z.object({ list: z.array(heatOwnerSchema), fragments: z.base64(), ops: z.base64() }).optional(),
});
export type RawHeatLayer = z.infer<typeof heatLayerSchema>;

const passSchema = z.object({
  name: z.string(),
  width: z.number().optional(),
  height: z.number().optional(),
  draws: z.number(),
  fragments: z.number(),
  shaderOps: z.number(),
});
export type PassTotals = z.infer<typeof passSchema>;

export const reportSchema = z.object({
  heat: z.array(heatLayerSchema),
  passes: z.array(passSchema),
  charges: z.array(chargeSchema),
  /** Script URL, line and column; and stacks of indices into them, innermost first. */
  positions: z.array(positionSchema),
  stacks: z.array(z.array(index)),
});
export type Report = z.infer<typeof reportSchema>;

const size = z.object({ width: z.number(), height: z.number() });
/** A canvas's own size, the device pixels that it covers, and the stack that last resized it. */
export const shownCanvasSchema = size.extend({ shown: size, stack: index });
export type ShownCanvas = z.infer<typeof shownCanvasSchema>;
