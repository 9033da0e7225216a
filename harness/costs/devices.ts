// The built-in devices. docs/costs.md gives the source of each figure.
import { FORMAT } from '../model/result.js';
import type { Device } from './device.js';

/** Nanoseconds, as `framegate calibrate` measured them on one core of an AMD EPYC, which stands for a desktop's. */
const MEASURED = {
  plainOps: 0.6,
  hashing: 5.7,
  strings: 0.18,
  json: 2,
  sorting: 20,
  copying: 0.054,
  cloning: 35,
  intl: 680,
  dom: 180,
  allocations: 6.5,
  layouts: 20_000,
  wasmOps: 0.11,
  wasmBytes: 14,
  canvasCalls: 82,
  canvasDraws: 1600,
  canvasGlyphs: 190,
  canvasReadPixels: 3.4,
  calls: 68,
  drawCalls: 160,
  objectsCreated: 1500,
  bufferBytes: 0.042,
  textureBytes: 0.18,
  stalls: 270_000,
};

/** That machine has no GPU, and calibrates for a page's first seconds, so its figures for these say little of a player's. */
const ASSUMED = {
  distinctOps: 35,
  canvasPixels: 0.23,
  canvasBlurPixels: 2.1,
  canvasFilterPixels: 0.94,
  pipelines: 2_000_000,
  compiledOps: 12_000,
  passes: 10_000,
  draws: 300,
};

interface Gpu {
  /** Additions a nanosecond. */
  ops: number;
  /** To or from memory, a nanosecond. */
  bytes: number;
  /** It keeps a tile of the target on the chip, and blends and multisamples there. */
  isTiled?: boolean;
}

function gpuPrices({ ops, bytes, isTiled }: Gpu) {
  const [op, byte] = [1 / ops, 1 / bytes];
  const byteInTile = isTiled ? byte / 4 : byte;
  return {
    vertices: 240 * op,
    primitives: 240 * op,
    points: 720 * op,
    fragments: 24 * op,
    vertexOps: op,
    fragmentOps: op,
    computeOps: op,
    textureReads: 8 * op,
    sampledBytes: byte,
    writtenBytes: byte,
    clearedBytes: byte / 10,
    blendedBytes: byteInTile,
    floatBlendedBytes: 3 * byte,
    multisampledBytes: byteInTile / 2,
    copyBytes: 2 * byte,
  };
}

interface Hardware extends Pick<Device, 'name' | 'viewport'> {
  hertz?: number;
  /** How many times as long as the desktop its CPU takes, and its network. */
  slowdown: { cpu: number; network: number };
  gpu: Gpu;
}

function deviceOf({ name, viewport, hertz = 60, slowdown, gpu }: Hardware): Device {
  const times = <Name extends string>(prices: Record<Name, number>, factor: number) =>
    Object.fromEntries(Object.entries<number>(prices).map(([each, price]) => [each, price * factor])) as typeof prices;
  const prices = {
    ...times({ ...MEASURED, ...ASSUMED }, slowdown.cpu),
    ...gpuPrices(gpu),
    ...times({ loadBytes: 30, requests: 2_000_000 }, slowdown.network),
  };
  return { format: FORMAT, name, frameMs: 1000 / hertz, viewport, prices };
}

export const DEVICES = {
  phone: deviceOf({
    name: 'a phone',
    viewport: { width: 412, height: 915, pixelRatio: 2 },
    slowdown: { cpu: 4, network: 5 },
    // Mali-G57 MC2
    gpu: { ops: 60.7, bytes: 14.2, isTiled: true },
  }),
  laptop: deviceOf({
    name: 'a laptop',
    viewport: { width: 1366, height: 768, pixelRatio: 1 },
    slowdown: { cpu: 2, network: 2 },
    // Intel UHD 620
    gpu: { ops: 208, bytes: 23 },
  }),
  desktop: deviceOf({
    name: 'a desktop',
    viewport: { width: 1920, height: 1080, pixelRatio: 1 },
    slowdown: { cpu: 1, network: 1 },
    // AMD RX 570
    gpu: { ops: 2200, bytes: 86 },
  }),
  headset: deviceOf({
    name: 'a headset',
    viewport: { width: 2880, height: 1584, pixelRatio: 1 },
    hertz: 72,
    slowdown: { cpu: 4, network: 2 },
    // Adreno 660
    gpu: { ops: 420, bytes: 35, isTiled: true },
  }),
};

export type DeviceName = keyof typeof DEVICES;
export const DEFAULT_DEVICE: DeviceName = 'phone';
