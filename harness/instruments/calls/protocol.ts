// What the page half tells Node. Page code imports only the types.

import * as z from 'zod';
import { positionSchema } from '../../model/position.js';
import { DETAILS } from './spec.js';

const index = z.number().int().nonnegative();
/** Totals by `<phase>.<counter>`, where the phase is the one in which the call was made, or an action's frame. */
const amounts = z.record(z.string(), z.number());

/** What the tracer of one realm saw, in the coordinates of the served scripts. Page code imports only the type. */
export const rawTraceSchema = z.object({
  /** Script URL, line and column, both from 1. */
  positions: z.array(positionSchema),
  /** Indices into `positions`, innermost first, without the harness's own frames. */
  stacks: z.array(z.array(index)),
  sites: z.array(z.object({ method: z.string(), stack: index, amounts })),
  /** `addedBy` are the stacks that added the object and then each of its ancestors; `path` names those ancestors. */
  objects: z.array(
    z.object({ name: z.string(), named: z.boolean(), path: z.string(), addedBy: z.array(index), amounts }),
  ),
  /** The page reached its teardown phase, so what is still alive has survived it. */
  tornDown: z.boolean(),
  /** A table filled up, so some amounts carry less detail. */
  truncated: z.boolean(),
});

export type RawTrace = z.infer<typeof rawTraceSchema>;
/** `repeat` is an action played again, to tell a leak from a cache. */
export type TracePhase = 'startup' | 'frame' | 'teardown' | 'repeat';

export const readingSchema = z.object({
  /** Running totals, in the order of the spec's counters. */
  totals: z.array(z.number()),
  methods: z.record(z.string(), z.number()),
  countsNodeBuilds: z.boolean(),
  details: z.record(z.enum(DETAILS), z.number()),
  /** The memory of the canvases that have been drawn to. */
  canvasBytes: z.number(),
});
export type Reading = z.infer<typeof readingSchema>;
