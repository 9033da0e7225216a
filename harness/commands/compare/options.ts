import * as z from 'zod';
import { RUN_RISK } from '../../judge/timing.js';
import { LIMITS } from '../../model/limits.js';
import { type SharedOptions, sharedOptionsShape } from '../../pipeline/options.js';
import type { SamplingLimits } from '../../timing/sampler.js';

/** Each is the flag of that name. */
export interface CompareOptions extends SharedOptions {
  /** A git ref, or `npm:package@version`. Without it, `targets` are two pages: the base and the head. */
  base?: string;
  /** Default: the working tree. */
  head?: string;
  /** The slower times and changed pictures of cases whose id contains one of these are intended. */
  accept?: readonly string[];
  /** Seconds of timing for each case. Default 60. */
  budget?: number;
  /** The smallest change in a time that matters, in percent. Default 5. */
  threshold?: number;
}

export const compareOptionsShape = {
  ...sharedOptionsShape,
  base: z.string().optional(),
  head: z.string().optional(),
  accept: z.array(z.string().min(1, 'An empty text would accept every case')).optional(),
  budget: z.number().positive().max(LIMITS.timeoutSeconds).optional(),
  threshold: z.number().positive().optional(),
} satisfies Record<keyof CompareOptions, z.ZodType>;

/** Shards share the run's risk of a false alarm. */
export function samplingLimits({ budget, threshold, shard }: CompareOptions): SamplingLimits {
  return { budget, threshold: threshold && threshold / 100, risk: RUN_RISK / (shard?.count ?? 1) };
}
