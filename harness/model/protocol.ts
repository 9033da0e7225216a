// What Node and the probe say to each other. Page code imports only the types; Node validates every reply.
import * as z from 'zod';
import { apiSchema, type Params } from './result.js';
import type { FrameRange } from './stale-signal.js';

/** What one counting load is asked for. */
export interface LoadOptions {
  /** Find the lines and objects behind the counts. */
  causes: boolean;
  /** Make the tables of the profile too. */
  profile: boolean;
  /** Skip no draw, and treat every frame as if it might be the last. */
  everyFrame: boolean;
  /** The same, in these frames only. */
  fullFrames?: FrameRange[];
  /** Tell every frame's counts apart, however long that takes. */
  eachStep?: boolean;
  /** Leave out the timers that fall due after the measured frames. */
  skipsTimers?: boolean;
}

export interface ProbeSettings {
  kind: 'scenario' | 'page';
  allowsBlank: boolean;
  /** A person is using it, in a window. */
  isHeaded?: boolean;
  /** A test drives it, and its time runs freely between readings. */
  isLent?: boolean;
  /** Absent in a load that is timed, which has no instrument in it. */
  counting?: LoadOptions & { instruments: string[] };
}

export interface FramePosition {
  /** Its index among the measured frames. Absent in start-up, and in frames that are run afterwards. */
  measured?: number;
  /** Whether a canvas that draws in every frame may end with this one. */
  mayBeLast: boolean;
  /** In place of a frame, so many go by in which only slow timers run. */
  skips?: number;
}

/**
 * When the browser then presents the frame, which clears canvases and runs observers as it would for a user. `seldom`
 * is for frames that count nothing, and only need to let the page get on.
 */
export type Paint = 'never' | 'seldom' | 'ifNeeded' | 'always';

export interface StepOptions extends FramePosition {
  /** Whether a scenario's `frame` runs, or only the clock. */
  scene: boolean;
  paint: Paint;
  timed: boolean;
}

export interface BoundRequest {
  expectation: number;
  key: string;
  params: Params;
}

const realmStateSchema = z.object({
  /** What each instrument's page half reads out, by the instrument's id. */
  readings: z.record(z.string(), z.unknown()),
  isWorker: z.boolean(),
  /** Running totals that tell what the page is doing. */
  activity: z.record(z.enum(['draws', 'vertices', 'programSum', 'programs', 'textures', 'draws2d']), z.number()),
  /** In a counting load, it rises whenever the document may have changed. */
  documentVersion: z.number().optional(),
  clockReads: z.number(),
  /** A timer or an animation callback waits for the clock. */
  scheduled: z.boolean(),
  /** The timer that falls due next: its delay, and the milliseconds until then. */
  nextTimer: z.object({ delay: z.number(), dueIn: z.number() }).optional(),
  /** The milliseconds until the last timer that does not repeat falls due. */
  lastTimeout: z.number().optional(),
  /** The next slow timers with the frames until they fire, and the periodic ones with how often they have fired. */
  timers: z.object({
    slow: z.array(z.object({ id: z.number(), frames: z.number() })),
    periodic: z.array(z.object({ id: z.number(), period: z.number(), ticks: z.number() })),
  }),
  /** Running totals of what handlers outside the clock's frames add to `time.cpu` and `time.frame`. */
  handlers: z.object({ cpu: z.number(), frame: z.number() }),
  surfaces: z.array(z.object({ api: apiSchema, adapter: z.string(), drawn: z.boolean(), lost: z.string().optional() })),
  gpuErrors: z.array(z.string()),
  notes: z.array(z.string()),
  /** The earliest edition of the probe under which it would have run the same. */
  edition: z.number(),
  /** What the page used that the harness cannot make repeat. */
  nondeterminism: z.array(z.string()),
});

const frameTimesSchema = z.object({ cpu: z.number(), frame: z.number(), gpu: z.number().optional() });

export const statusSchema = z.object({
  realms: z.array(realmStateSchema),
  /** The scenario has not loaded yet, or its `setup`, `frame` or `dispose` has not finished. */
  waiting: z.boolean(),
  times: frameTimesSchema.optional(),
  firstFrame: z.number().optional(),
});

export type RealmState = z.infer<typeof realmStateSchema>;
export type FrameTimes = z.infer<typeof frameTimesSchema>;
export type Status = z.infer<typeof statusSchema>;
