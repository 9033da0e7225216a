export type Unit = 'count' | 'bytes' | 'ms';

interface CounterRow {
  unit: Unit;
  meaning: string;
  /** Its start-up total gates too. */
  startup?: true;
  /** A page gets no slack on it per frame: content does not explain a rise. */
  strict?: true;
  /** Created minus deleted, so it can be negative and is also read after `dispose`. */
  balance?: true;
}

/** The metric table. Spies, gate, reports and docs all read it. */
export const COUNTERS = {
  calls: { unit: 'count', meaning: 'Every WebGL and WebGPU method call, extension objects included' },
  drawCalls: { unit: 'count', meaning: 'Draw methods called; a multi-draw is one, and so is `executeBundles`' },
  draws: {
    unit: 'count',
    meaning: 'Draws executed: each part of a multi-draw, each draw of a replayed bundle; an instanced draw is one',
  },
  vertices: { unit: 'count', meaning: 'Vertices or indices × instances over those draws; indirect draws add none' },
  passes: { unit: 'count', meaning: 'WebGPU passes, or changes of the draw framebuffer' },
  dispatches: { unit: 'count', meaning: 'Compute dispatches' },
  submits: { unit: 'count', meaning: 'Queue submits' },
  clears: { unit: 'count', meaning: "Clear calls and `loadOp: 'clear'` attachments" },
  depthClears: { unit: 'count', meaning: 'Those clears that clear depth' },
  stateChanges: {
    unit: 'count',
    meaning: 'Fixed-function setters: enable, disable, depth, blend, stencil, cull, viewport, scissor',
  },
  bindings: { unit: 'count', meaning: 'Binds of programs, pipelines, buffers, textures, vertex arrays, bind groups' },
  redundantCalls: {
    unit: 'count',
    meaning: 'State or binding calls that set what was already set; they count in those two as well',
  },
  uniformCalls: { unit: 'count', meaning: '`uniform*` calls' },
  nodeBuilds: { unit: 'count', meaning: 'three.js node builds', startup: true, strict: true },
  shaderCompiles: { unit: 'count', meaning: '`compileShader` or `createShaderModule`', startup: true, strict: true },
  shaderBytes: { unit: 'bytes', meaning: 'Size of the source of those shaders' },
  pipelines: {
    unit: 'count',
    meaning: '`linkProgram`, `create*Pipeline`, `create*PipelineAsync`',
    startup: true,
    strict: true,
  },
  uploads: { unit: 'count', meaning: 'Calls that upload data; an allocation without data uploads nothing' },
  bufferBytes: { unit: 'bytes', meaning: 'Bytes of the buffer ranges written' },
  textureBytes: { unit: 'bytes', meaning: 'Bytes of the texture regions written, without row padding' },
  objectsCreated: {
    unit: 'count',
    meaning: 'GPU objects made, bind groups included; not encoders, passes, command buffers or the canvas texture',
    strict: true,
  },
  objectsKept: {
    unit: 'count',
    meaning: 'Objects created minus deleted, for kinds that can be deleted; garbage collection is not deletion',
    startup: true,
    strict: true,
    balance: true,
  },
  bytesKept: { unit: 'bytes', meaning: 'Bytes allocated minus freed in those objects', startup: true, balance: true },
  stalls: {
    unit: 'count',
    meaning:
      'Calls that can wait on the GPU process: `readPixels` to client memory, `getBufferSubData`, `getError`, `getParameter`, status queries, `finish`',
    strict: true,
  },
} as const satisfies Record<string, CounterRow>;

export const TIMES = {
  'time.cpu': { meaning: "The frame's script", gates: true },
  'time.frame': { meaning: 'From the start of the frame until the GPU has finished it', gates: true },
  'time.frameP95': { meaning: 'The 95th percentile of `time.frame`', gates: false },
  'time.frameMax': { meaning: 'The worst frame', gates: false },
  'time.gpu': { meaning: "The GPU's own time for the frame, where timer queries exist", gates: true },
  'time.firstFrame': { meaning: 'From the start of set-up until the first frame has finished, cold', gates: false },
} as const satisfies Record<string, { meaning: string; gates: boolean }>;

export type Counter = keyof typeof COUNTERS;
export type Phase = 'startup' | 'frame' | 'peak' | 'teardown';
export type CountMetric = `${'startup' | 'frame' | 'peak'}.${Counter}` | `teardown.${'objectsKept' | 'bytesKept'}`;
export type TimeMetric = keyof typeof TIMES | `task.${string}`;
export type Metric = CountMetric | TimeMetric;

export const COUNTER_NAMES = Object.keys(COUNTERS) as Counter[];
/** The work that makes a single frame late. */
export const HITCH_COUNTERS = [
  'nodeBuilds',
  'shaderCompiles',
  'pipelines',
  'stalls',
  'textureBytes',
  'bufferBytes',
] as const;

export interface MetricInfo {
  /** Counts are exact and gate against baselines; times are noisy and gate only side by side. */
  kind: 'count' | 'time';
  unit: Unit;
  meaning: string;
  gates: boolean;
  /** Whether a page, as opposed to a scenario, may rise a little before it fails. */
  slack: boolean;
}

function countRows(phase: Phase): [string, MetricInfo][] {
  return Object.entries<CounterRow>(COUNTERS)
    .filter(([, row]) => phase !== 'teardown' || row.balance)
    .map(([name, row]) => [
      `${phase}.${name}`,
      {
        kind: 'count',
        unit: row.unit,
        meaning: row.meaning,
        gates: phase === 'startup' ? row.startup === true : phase !== 'peak',
        slack: !(phase === 'frame' && row.strict),
      },
    ]);
}

function timeInfo(row: { meaning: string; gates: boolean }): MetricInfo {
  return { kind: 'time', unit: 'ms', slack: false, ...row };
}

const TABLE = new Map<string, MetricInfo>([
  ...(['frame', 'startup', 'peak', 'teardown'] as const).flatMap(countRows),
  ...Object.entries(TIMES).map(([name, row]): [string, MetricInfo] => [name, timeInfo(row)]),
]);
const TASK = timeInfo({ meaning: "One call of a scenario's hot path", gates: true });

/** Every metric with a fixed name, in the order that reports and baselines list them. */
export const METRIC_NAMES = [...TABLE.keys()];

export function metricInfo(metric: string): MetricInfo | undefined {
  return /^task\../.test(metric) ? TASK : TABLE.get(metric);
}

export function isGatedCount(metric: string): boolean {
  const info = metricInfo(metric);
  return info?.kind === 'count' && info.gates;
}
