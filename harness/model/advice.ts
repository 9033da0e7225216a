import type { Causes } from './causes.js';
import type { EngineName } from './object-names.js';
import type { Finding } from './result.js';

/** What to do, for any page and in each engine's own terms. */
export type Remedies = { any: string } & Partial<Record<EngineName, string>>;

/** With `saves` or `remedies`, the message is only the evidence, and the judge adds the rest. */
export interface Advice extends Finding {
  /** Its own, where those of its metric would mislead. */
  causes?: Causes;
  /** What following it could save, from `shareOfFrame` or `shareOfMemory`. It ranks the advice of all instruments. */
  share?: number;
  remedies?: Remedies;
}

/** What all the instruments found in a case. */
export interface Evidence {
  metrics: Record<string, number>;
  causes: Causes;
}

/** Rough costs on a modest laptop. They only put unlike savings in order, and are never shown as times. */
const NANOSECONDS = {
  draw: 5000,
  vertex: 0.5,
  fragment: 0.2,
  shaderOp: 0.005,
  call: 200,
  stall: 200_000,
  compile: 5_000_000,
  gpuObject: 20_000,
  uploadedByte: 0.5,
  allocation: 50,
  layout: 200_000,
};
const FRAME_NANOSECONDS = 1e9 / 60;
const MEMORY_BYTES = 1e9;
const FRAMES_IN_TEN_MINUTES = 36_000;

export type Work = keyof typeof NANOSECONDS;

/** The part of a frame at 60 Hz that this much work takes. */
export const shareOfFrame = (work: Work, amount: number) => (NANOSECONDS[work] * amount) / FRAME_NANOSECONDS;
/** The part of the memory that a page can count on. */
export const shareOfMemory = (bytes: number) => bytes / MEMORY_BYTES;
/** What a leak has taken after ten minutes. */
export const shareOfLeak = (bytesAFrame: number) => shareOfMemory(bytesAFrame * FRAMES_IN_TEN_MINUTES);

/** Advice that promises a fall of `saves` in a metric. `causes` are those of the part that it is about. */
export function promising(
  metric: string,
  { causes, ...rest }: { message: string; saves: number; share: number; remedies: Remedies; causes?: Causes[string] },
): Advice {
  return { kind: 'advice', fails: false, metric, ...rest, ...(causes && { causes: { [metric]: causes } }) };
}
