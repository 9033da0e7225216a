// The classes of work that a device has prices for. They are finer than the metrics, and are not public names.
import { median } from 'd3-array';

/** Whose time a class of work takes. `network` work is only ever part of start-up. */
export type Resource = 'cpu' | 'gpu' | 'network';

export interface WorkSpec {
  on: Resource;
  /** The counter whose instrument counts it, and whose causes stand in where the class has none of its own. */
  counter: string;
  /** What a report calls its share of a cost. */
  label: string;
  /** What one unit is. */
  each: string;
}

const row = (on: Resource) => (counter: string, label: string, each: string) => ({ on, counter, label, each });
const [cpu, gpu, network] = [row('cpu'), row('gpu'), row('network')];

export const WORK = {
  plainOps: cpu('scriptOps', 'script', 'An operation of plain code'),
  distinctOps: cpu(
    'scriptOps',
    'reaching more code',
    'The first run of an operation in a frame, when its code and data have left the caches',
  ),
  hashing: cpu('scriptOps', 'hashing', 'A lookup or insertion in a `Map`, a `Set` or a dictionary'),
  strings: cpu('scriptOps', 'strings', 'A character that is made, searched, compared or hashed'),
  json: cpu('scriptOps', 'JSON', 'A character that is parsed or written'),
  sorting: cpu('scriptOps', 'sorting', 'A comparison'),
  copying: cpu('scriptOps', 'copying', 'An element that a built-in copies, fills or scans'),
  cloning: cpu('scriptOps', 'cloning', 'A value that is cloned or posted'),
  intl: cpu('scriptOps', 'Intl', 'A value that is formatted; making a formatter counts as many'),
  dom: cpu('scriptOps', 'the DOM', 'A call that reads or changes the document'),
  allocations: cpu('allocations', 'allocation', 'An object, with its share of garbage collection'),
  layouts: cpu('layouts', 'layout', 'A layout of the document'),

  wasmOps: cpu('wasmOps', 'WebAssembly', 'An instruction'),
  wasmBytes: cpu('wasmOps', 'compiling WebAssembly', 'A byte of a module'),

  canvasCalls: cpu(
    'canvasCalls',
    'Canvas 2D calls',
    'A call that draws nothing, a setting, or a segment of a `Path2D`',
  ),
  canvasDraws: cpu('canvasCalls', 'Canvas 2D draws', 'A call that fills, strokes, clears or copies'),
  canvasGlyphs: cpu('canvasCalls', 'Canvas 2D text', 'A character that is drawn or measured'),
  canvasPixels: cpu('canvasPixels', 'Canvas 2D pixels', 'A pixel that is filled, stroked or copied'),
  canvasBlurPixels: cpu('canvasPixels', 'Canvas 2D shadows and blur', 'A pixel that is blurred'),
  canvasFilterPixels: cpu('canvasPixels', 'Canvas 2D filters', 'A pixel that passes another filter'),
  canvasReadPixels: cpu('canvasPixels', 'Canvas 2D read-backs', 'A pixel that is read back'),

  calls: cpu('calls', 'graphics calls', 'A call that is in no other class'),
  drawCalls: cpu('drawCalls', 'draw calls', 'A draw or dispatch call'),
  objectsCreated: cpu('objectsCreated', 'making GPU objects', 'A buffer, texture or other object'),
  bufferBytes: cpu('bufferBytes', 'buffer uploads', 'A byte'),
  textureBytes: cpu('textureBytes', 'texture uploads', 'A byte'),
  stalls: cpu('stalls', 'waits for the GPU', 'A call that waits for the GPU process'),
  pipelines: cpu('pipelines', 'linking shaders', 'A program or pipeline'),
  compiledOps: cpu('compiledOps', 'compiling shaders', 'An operation in a program, after inlining'),

  passes: gpu('passes', 'passes', 'A render or compute pass'),
  draws: gpu('draws', 'draws', 'A draw or dispatch'),
  vertices: gpu('vertices', 'vertices', 'A vertex'),
  primitives: gpu('shaderOps', 'triangles and lines', 'A triangle or line'),
  points: gpu('shaderOps', 'points', 'A point'),
  fragments: gpu('fragments', 'fragments', 'A fragment'),
  vertexOps: gpu('shaderOps', 'vertex shaders', 'A weighted operation of its own code, other than a texture read'),
  fragmentOps: gpu('shaderOps', 'fragment shaders', 'A weighted operation of its own code, other than a texture read'),
  computeOps: gpu('shaderOps', 'compute shaders', 'A weighted operation, other than a texture read'),
  textureReads: gpu('shaderOps', 'texture reads', 'A read in any shader; a trilinear or anisotropic one is several'),
  sampledBytes: gpu('sampledBytes', 'bytes fetched from textures', 'A byte that probably misses the cache'),
  writtenBytes: gpu('targetBytes', 'bytes written to targets', 'A byte of colour, depth or stencil, blended or not'),
  clearedBytes: gpu('targetBytes', 'clears', 'A byte of a target, in any of its samples'),
  blendedBytes: gpu('targetBytes', 'blending', 'A byte of a target that is read for blending'),
  floatBlendedBytes: gpu('targetBytes', 'blending with 32-bit floats', 'The same, in a target of 32-bit floats'),
  multisampledBytes: gpu('targetBytes', 'multisampling', 'A byte written or blended with, in a sample past the first'),
  copyBytes: gpu('copyBytes', 'copies and new storage on the GPU', 'A byte that is copied or allocated'),

  loadBytes: network('loadBytes', 'downloads', 'A decoded byte'),
  requests: network('requests', 'requests', 'A request'),
} as const satisfies Record<string, WorkSpec>;

export type WorkClass = keyof typeof WORK;
export const WORK_CLASSES = Object.keys(WORK) as WorkClass[];

/** Amounts by class. Classes do not overlap, and one that is absent is 0. */
export type Work = Partial<Record<WorkClass, number>>;

export function workBy(amountOf: (name: WorkClass) => number): Work {
  return Object.fromEntries(WORK_CLASSES.map((name) => [name, amountOf(name)]).filter(([, amount]) => amount !== 0));
}

/** What one instrument counted in one load, by class. The pipeline joins these into a measurement's `work`. */
export interface WorkLog {
  /** Everything up to the end of warm-up, on all threads. */
  startup?: Work;
  /** A mean frame, on all threads. A periodic timer is charged by its period. */
  frame?: Work;
  /** The part of `frame` that each worker did, by its place among the page's realms. */
  inWorkers?: Record<string, Work>;
  /**
   * The work of the GPU and of the threads that hold up frames, by frame number from the end of warm-up. It may go past
   * the measured frames, and may leave out any frame that did about the `usual`.
   */
  frames?: Record<number, Work>;
  /** What a frame without a hitch does. By default it is each class's median over `frames`. */
  usual?: Work;
  /** Lasting growth of GPU memory, in bytes a frame. */
  leakedBytes?: number;
  /** The memory of WebGL and WebGPU canvases after warm-up, which `bytesKept` leaves out. */
  canvasBytes?: number;
}

export const usualIn = ({ usual, frames = {} }: WorkLog): Work =>
  usual ?? workBy((name) => median(Object.values(frames), (frame) => frame[name] ?? 0) ?? 0);

/** When the work was done. `hitch` is what the worst frames did beyond the usual. */
export type Span = 'frame' | 'startup' | 'hitch';

/** The key in `Causes` under which an instrument may say where one class of work came from, in the class's unit. */
export const causeKey = (span: Span, name: WorkClass): string => `${span}:${name}`;
export const isCauseKey = (key: string): boolean => key.includes(':');
