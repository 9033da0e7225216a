// What Node and the probe say to each other. Page code imports only the types; Node validates every reply.
import * as z from 'zod';
import { apiSchema, type Params } from './result.js';

/** `count` installs the spies, `trace` also takes their stacks, and `time` installs none. */
export type Pass = 'count' | 'trace' | 'time';

export interface ProbeSettings {
  pass: Pass;
  kind: 'scenario' | 'page';
  allowsBlank: boolean;
}

export interface StepOptions {
  /** Whether a scenario's `frame` runs, or only the clock. */
  scene: boolean;
  /** Whether the browser then presents the frame, which clears canvases and runs observers as it would for a user. */
  paint: boolean;
  timed: boolean;
  /** Whether a canvas that draws every frame keeps this frame as its picture. Other canvases always do. */
  picture: boolean;
}

export interface BoundRequest {
  expectation: number;
  key: string;
  params: Params;
}

const realmStateSchema = z.object({
  /** Running totals, in the order of the metric table. */
  counters: z.array(z.number()),
  calls: z.record(z.string(), z.number()),
  countsNodeBuilds: z.boolean(),
  /** A timer or an animation callback waits for the clock. */
  scheduled: z.boolean(),
  /** Running totals of what handlers outside the clock's frames add to `time.cpu` and `time.frame`. */
  handlers: z.object({ cpu: z.number(), frame: z.number() }),
  surfaces: z.array(z.object({ api: apiSchema, adapter: z.string(), drawn: z.boolean(), lost: z.string().optional() })),
  gpuErrors: z.array(z.string()),
  notes: z.array(z.string()),
  /** What the page used that the harness cannot make repeat. */
  entropy: z.array(z.string()),
});

const frameTimesSchema = z.object({ cpu: z.number(), frame: z.number(), gpu: z.number().optional() });

export const statusSchema = z.object({
  realms: z.array(realmStateSchema),
  /** The scenario has not loaded yet, or its `setup`, `frame` or `dispose` has not finished. */
  waiting: z.boolean(),
  times: frameTimesSchema.optional(),
  firstFrame: z.number().optional(),
});

export const inspectionSchema = z.array(
  z.object({
    glErrors: z.array(z.string()),
    canvases: z.array(
      z.object({
        width: z.number().int().positive(),
        height: z.number().int().positive(),
        /** RGBA, in base64. */
        pixels: z.string(),
        blank: z.boolean(),
        /** It was drawn to after this picture was kept. */
        stale: z.boolean(),
      }),
    ),
  }),
);

export type RealmState = z.infer<typeof realmStateSchema>;
export type FrameTimes = z.infer<typeof frameTimesSchema>;
export type Status = z.infer<typeof statusSchema>;
export type Inspection = z.infer<typeof inspectionSchema>;
export type CanvasPicture = Inspection[number]['canvases'][number];
