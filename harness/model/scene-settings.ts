// What a page chooses once and pays for in every frame. No call stack of a frame holds the line that chose it.

import * as z from 'zod';
import { positionSchema } from './position.js';

/** A kind explains the later ones: a higher pixel ratio makes render targets larger too. */
export const SETTING_KINDS = ['pixel ratio', 'shadow map', 'render target', 'geometry', 'material', 'state'] as const;
export type SettingKind = (typeof SETTING_KINDS)[number];

const stack = z.int().nonnegative();
const settingSchema = z.object({
  kind: z.enum(SETTING_KINDS),
  /** As a reader is told it: "4096×4096". */
  value: z.string(),
  /** Larger is dearer. For React state, it is the elements that render again in a mean frame. */
  size: z.number(),
  stack,
  owner: z.object({ name: z.string(), named: z.boolean(), path: z.string(), addedBy: z.array(stack) }).optional(),
});

export const settingsReportSchema = z.object({
  settings: z.array(settingSchema),
  stacks: z.record(z.string(), z.array(positionSchema)),
});

export type SceneSetting = z.infer<typeof settingSchema>;
export type SettingsReport = z.infer<typeof settingsReportSchema>;
