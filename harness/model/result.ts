import * as z from 'zod';
import { LIMITS } from './limits.js';

/** The version of every stored format: results, baselines and history. */
export const FORMAT = 1;

const numbers = z.record(z.string(), z.number());
const location = z.object({ file: z.string(), line: z.number() });

const paramsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export const apiSchema = z.enum(['webgl', 'webgl2', 'webgpu', '2d']);
export const callsSchema = z.object({ startup: numbers, frame: numbers });
export const framesSchema = z.object({
  warmup: z.int().min(0).max(LIMITS.frames),
  measure: z.int().min(1).max(LIMITS.frames),
});
export const pngSchema = z.base64();

const siteSchema = location.extend({
  /** Growth over the base in the metric's unit, or the whole amount where there is no base. */
  count: z.number(),
  /** The API method called there or, for a time, the function that grew. */
  name: z.string().optional(),
  /** The nearest line of the user's own code, when the site is inside a package. */
  via: location.optional(),
});

const findingSchema = z.object({
  kind: z.enum(['expectation', 'cost', 'count', 'timing', 'picture', 'advice']),
  fails: z.boolean(),
  metric: z.string().optional(),
  /** A whole statement, readable without the other fields. */
  message: z.string(),
  base: z.number().optional(),
  head: z.number().optional(),
  /** For advice: by about how much `metric` would fall. */
  saves: z.number().optional(),
  /** For advice: about how many milliseconds of a frame it would save on the run's device. */
  savesMs: z.number().optional(),
  /** For a cost: by how much it may rise and still pass. */
  threshold: z.number().optional(),
  /** For a cost that fails by creep: how far the base already was above the committed baseline. */
  creep: z.number().optional(),
  /** For a slower time: the counts did not rise by enough to explain it. */
  unexplained: z.boolean().optional(),
  /** It would fail, had the change not declared the cost intended. */
  accepted: z.boolean().optional(),
  /** API methods, ranked like `sites`. */
  methods: z.array(z.object({ name: z.string(), count: z.number() })).optional(),
  sites: z.array(siteSchema).optional(),
  objects: z.array(z.object({ name: z.string(), count: z.number(), site: location.optional() })).optional(),
  /** What the scene has chosen differently from the base, such as a material or a pixel ratio, with its part of the rise. */
  settings: z.array(z.object({ name: z.string(), count: z.number(), site: location.optional() })).optional(),
  /** Other divisions of the count, such as by shader function, program and pass. The most telling kind comes first. */
  parts: z.array(z.object({ kind: z.string(), name: z.string(), count: z.number() })).optional(),
});

const diagnosisSchema = z.object({
  message: z.string(),
  /** Every metric that this cause moved. */
  metrics: z.array(z.string()),
  /** The user's own line. */
  site: location.optional(),
  /** The line is an edit that is known to be guilty. Otherwise it is only where the cost shows. */
  blamed: z.boolean().optional(),
});

/** The nodes of a .cpuprofile, the root first. `hitCount` is a node's own work in a frame, in the unit of `metric`. */
const callTreeSchema = z.object({
  metric: z.string(),
  nodes: z.array(
    z.object({
      id: z.number(),
      /** `url` is the source file, and lines count from 0. */
      callFrame: z.object({ functionName: z.string(), url: z.string(), lineNumber: z.number() }),
      hitCount: z.number(),
      children: z.array(z.number()).optional(),
    }),
  ),
});

/** A compute pass has no size and no fragments. `cost` is in shader operations. */
const passSchema = z.object({
  name: z.string(),
  width: z.number().optional(),
  height: z.number().optional(),
  draws: z.number(),
  fragments: z.number().optional(),
  cost: z.number().optional(),
  site: location.optional(),
});

/** A value for each part of the last frame. `model/heat-map.ts` says how the PNG holds them. */
export const heatMapSchema = z.object({
  title: z.string(),
  unit: z.string(),
  png: pngSchema,
  /** Where causes were looked for: what did most in each cell. Its values count `names` from 1. */
  owners: z
    .object({ png: pngSchema, names: z.array(z.object({ name: z.string(), site: location.optional() })) })
    .optional(),
});

/** The syntax for which a build has helper functions, and what those add to each count. */
export const loweringSchema = z.object({ syntax: z.array(z.string()), counts: z.record(z.string(), z.number()) });

/** The counts in the classes of `model/work.ts`, from which costs are made. */
export const workSchema = z.object({
  /** A mean frame, on all threads. */
  frame: numbers,
  /** All that was done up to the end of warm-up, which held `steadyFrames` frames like the measured ones. */
  startup: numbers,
  steadyFrames: z.number().optional(),
  /** The part of `frame` that each worker did. */
  workers: z.array(numbers).optional(),
  /** What the frames that may be the worst on some device did beyond the usual. */
  hitches: z.array(numbers).optional(),
  /** Lasting growth of GPU memory, in bytes a frame. */
  leakedBytes: z.number().optional(),
  /** The memory of WebGL and WebGPU canvases after warm-up. */
  canvasBytes: z.number().optional(),
});

const measurementSchema = z.object({
  api: apiSchema,
  adapter: z.string(),
  metrics: numbers,
  /** The cause of each count that an instrument tried and failed to take. */
  lost: z.record(z.string(), z.string()).optional(),
  /** The instruments that the config switched off. */
  off: z.array(z.string()).optional(),
  /** How many frames warmed the page up, and how many were measured. An action sets the latter itself. */
  frames: framesSchema.optional(),
  calls: callsSchema,
  work: workSchema.optional(),
  /** The lowest and highest value seen, for each count that did not repeat. */
  unstable: z.record(z.string(), z.tuple([z.number(), z.number()])).optional(),
  /** A PNG of the last frame, in base64: at most 256 pixels a side, or 64 when it comes from a baseline. */
  picture: pngSchema.optional(),
  /** At most 256 cells a side, or 32 when they come from a baseline. */
  heatMaps: z.array(heatMapSchema).optional(),
  /** One value per measured frame: `time.frame` and `time.cpu` and, for an action, each counter that moved. */
  series: z.record(z.string(), z.array(z.number())).optional(),
  /** The last frame that drew, counted from the start of warm-up, where the page stopped before the measured frames did. */
  stoppedAt: z.number().optional(),
  /** How the page's largest script seems to have been built, such as "minified ES2020+". */
  build: z.string().optional(),
  lowering: loweringSchema.optional(),
  /** With `--explain`: script work by caller, for the flame graph. */
  callTree: callTreeSchema.optional(),
  /** With `--explain`: the passes of one frame, in order. */
  passes: z.array(passSchema).optional(),
  /** The version of a swapped package that this side really loaded. */
  versions: z.record(z.string(), z.string()).optional(),
});

const timingSchema = z.object({
  /** Head over base. */
  ratio: z.number(),
  low: z.number(),
  high: z.number(),
  pairs: z.number(),
  verdict: z.enum(['slower', 'faster', 'same', 'unsure']),
  /** For `unsure`: about how much more sampling would settle it. */
  moreSeconds: z.number().optional(),
});

const rowSchema = z.object({ name: z.string(), value: z.number(), site: location.optional() });
/** Ranked tables by name, each largest first. A function's row has its dearest `lines`. */
const profileSchema = z.record(z.string(), z.array(rowSchema.extend({ lines: z.array(rowSchema).optional() })));

const caseSchema = z.object({
  id: z.string(),
  scenario: z.string(),
  params: paramsSchema,
  verdict: z.enum(['pass', 'fail', 'error', 'new']),
  error: z.string().optional(),
  /** The head's counts were not taken again, since the page would be sent the same bytes as in an earlier run. */
  reused: z.boolean().optional(),
  /** This run made the head the new baseline. `base` is the one that it replaced. */
  recorded: z.boolean().optional(),
  head: measurementSchema.optional(),
  /** The other side in `compare`; in `run`, the baseline with this machine's recorded times. */
  base: measurementSchema.optional(),
  findings: z.array(findingSchema),
  /** The failing findings, grouped by cause, largest first. */
  diagnoses: z.array(diagnosisSchema).optional(),
  timing: z.record(z.string(), timingSchema).optional(),
  /** The metrics that the scenario's expectations name, which reports show first. */
  headline: z.array(z.string()).optional(),
  /** With `--explain`: where the frame's cost goes. */
  profile: profileSchema.optional(),
  /** What a reader should know about how this case was measured. Notes never fail it. */
  notes: z.array(z.string()).optional(),
});

const environmentSchema = z.object({
  gpu: z.enum(['swiftshader', 'hardware']),
  /** Product and version, such as "HeadlessChrome/156.0.8078.159". */
  browser: z.string(),
  /** System and processor family, such as "linux-x64". */
  platform: z.string(),
  /** `id` is the fingerprint that times are recorded under. */
  machine: z.object({ id: z.string(), cpu: z.string(), cores: z.number() }),
  /** Other processes used enough of the machine to disturb times. */
  busy: z.boolean().optional(),
});

const commitSchema = z.object({
  hash: z.string(),
  subject: z.string().optional(),
  branch: z.string().optional(),
  /** The working tree differed from the commit. */
  dirty: z.boolean().optional(),
  /** The repository's web address, without credentials, for links to commits. */
  repository: z.string().optional(),
  /** The project's folder within the repository, which the files of sites are relative to. */
  folder: z.string().optional(),
});

export const runSchema = z.object({
  format: z.literal(FORMAT),
  verdict: z.enum(['pass', 'fail', 'error']),
  /** ISO 8601, in UTC. */
  startedAt: z.string(),
  seconds: z.number(),
  /** Its cases come from `frames.measure` in Playwright's tests. */
  runner: z.literal('playwright').optional(),
  environment: environmentSchema,
  /** What the costs are estimated for, and the time that its display leaves for a frame. */
  device: z.object({ name: z.string(), frameMs: z.number() }).optional(),
  commit: commitSchema.optional(),
  /** What `compare` compared, as the user named it. Absent for `run`. */
  sides: z.object({ base: z.string(), head: z.string(), arePages: z.boolean().optional() }).optional(),
  /** `orphans` are the ids of baselines that no shard has a case for; they fail the merged report under `--ci`. */
  shard: z.object({ index: z.number(), count: z.number(), orphans: z.array(z.string()) }).optional(),
  /** Why the run as a whole could not measure. */
  error: z.string().optional(),
  notes: z.array(z.string()).optional(),
  cases: z.array(caseSchema),
});

export type Run = z.infer<typeof runSchema>;
export type Case = z.infer<typeof caseSchema>;
export type Measurement = z.infer<typeof measurementSchema>;
export type Frames = z.infer<typeof framesSchema>;
export type HeatMap = z.infer<typeof heatMapSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Diagnosis = z.infer<typeof diagnosisSchema>;
export type CallTree = z.infer<typeof callTreeSchema>;
export type Pass = z.infer<typeof passSchema>;
export type CallSite = z.infer<typeof siteSchema>;
export type Profile = z.infer<typeof profileSchema>;
export type Timing = z.infer<typeof timingSchema>;
export type Environment = z.infer<typeof environmentSchema>;
export type Commit = z.infer<typeof commitSchema>;
export type Params = z.infer<typeof paramsSchema>;
export type Api = z.infer<typeof apiSchema>;
export type Gpu = Environment['gpu'];
