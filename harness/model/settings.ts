import * as z from 'zod';
import { LIMITS } from './limits.js';
import { settingsObject } from './validation.js';

const frameCount = z.int().max(LIMITS.frames, `At most ${LIMITS.frames} frames are supported`);
const side = z.int().positive().max(LIMITS.viewport, `A viewport is at most ${LIMITS.viewport} pixels a side`);
const viewport = settingsObject({
  width: side,
  height: side,
  pixelRatio: z.number().min(0.25).max(8).optional(),
}).refine(
  ({ width, height, pixelRatio = 1 }) => Math.max(width, height) * pixelRatio <= LIMITS.viewport,
  `A viewport is at most ${LIMITS.viewport} pixels a side, after \`pixelRatio\``,
);
// A pattern from a scenario crosses from the page as plain data.
const pattern = z.union([
  z.string().min(1),
  z.instanceof(RegExp),
  z.object({ source: z.string(), flags: z.string() }).transform(({ source, flags }) => new RegExp(source, flags)),
]);

export const loadSettingsShape = {
  frames: z
    .union([
      frameCount.positive(),
      settingsObject({ warmup: frameCount.nonnegative().optional(), measure: frameCount.positive().optional() }),
    ])
    .optional(),
  viewport: viewport.optional(),
  allow: z.union([z.array(pattern), pattern]).optional(),
};
type GivenSettings = z.infer<z.ZodObject<typeof loadSettingsShape>>;

/** How one case is loaded, with the defaults filled in. */
export interface Settings {
  warmup: number;
  measure: number;
  viewport: { width: number; height: number; pixelRatio?: number };
  allow: (string | RegExp)[];
}

export const DEFAULT_WARMUP = 30;
const VIEWPORTS = { scenario: { width: 256, height: 256 }, page: { width: 800, height: 600 } };

/** `shared` holds the config's settings for all pages. */
export function resolveSettings(
  kind: keyof typeof VIEWPORTS,
  own: GivenSettings,
  shared: GivenSettings = {},
): Settings {
  const framesOf = ({ frames }: GivenSettings) => (typeof frames === 'number' ? { measure: frames } : frames);
  return {
    warmup: framesOf(own)?.warmup ?? framesOf(shared)?.warmup ?? DEFAULT_WARMUP,
    measure: framesOf(own)?.measure ?? framesOf(shared)?.measure ?? 60,
    viewport: own.viewport ?? shared.viewport ?? VIEWPORTS[kind],
    allow: [shared.allow ?? [], own.allow ?? []].flat(),
  };
}

const KEYWORDS = ['blank', 'context-loss'] as const;

export function allows({ allow }: Settings, keyword: (typeof KEYWORDS)[number]): boolean {
  return allow.includes(keyword);
}

/** A string allows the messages that contain it, and a regular expression those that it matches. */
export function allowsMessage({ allow }: Settings, message: string): boolean {
  return allow.some((each) =>
    typeof each === 'string'
      ? !KEYWORDS.some((word) => word === each) && message.includes(each)
      : message.search(each) >= 0,
  );
}
