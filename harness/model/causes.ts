import * as z from 'zod';

const index = z.number().int().nonnegative();
/** Totals by `<phase>.<counter>`, where the phase is the one in which the call was made, or an action's frame. */
const amounts = z.record(z.string(), z.number());

/** What the tracer of one realm saw, in the coordinates of the served scripts. Page code imports only the type. */
export const rawTraceSchema = z.object({
  /** Script URL, line and column, both from 1. */
  positions: z.array(z.tuple([z.string(), z.number(), z.number()])),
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

export interface SourceLine {
  file: string;
  line: number;
  /** The code there, which identifies the line wherever it moves. */
  text: string;
}

export interface SiteCause {
  method: string;
  amount: number;
  /** Absent when no script of the page was on the stack. */
  at?: SourceLine;
  /** The nearest line of the user's own code, when `at` is inside a package. */
  via?: SourceLine;
}

export interface ObjectCause {
  name: string;
  /** False when `name` only describes the object. */
  named: boolean;
  amount: number;
  /** The user's line that added the object, or else its path in the scene. */
  origin: SourceLine | string;
}

/** Where each count came from, by metric and in the metric's unit. Amounts are above zero. */
export type Causes = Record<string, { sites: SiteCause[]; objects: ObjectCause[] }>;

/** What a baseline keeps of its causes: one line per gated metric, with no path or line number in it. */
export type CauseDigest = Record<string, string>;
