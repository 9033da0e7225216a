// What the page half tells Node about textures, buffers and their use. Page code imports only the types.

import * as z from 'zod';
import { ENGINE_NAMES } from '../../../model/object-names.js';
import { positionSchema } from '../../../model/position.js';

const index = z.int().nonnegative();
const sceneObject = z.object({ name: z.string(), named: z.boolean(), path: z.string(), addedBy: z.array(index) });

/** Some draws of the measured frames, by who made them. */
const drawsSchema = z.object({ method: z.string(), stack: index, object: sceneObject.optional(), draws: z.number() });

/** What the measured frames did with a resource. Only a profile follows that. */
const useSchema = z.object({
  /** The most bytes that a draw has read from a buffer. Absent unless draws are all that read it. */
  drawnBytes: z.number().optional(),
  /** The bytes that were written over with the same bytes. */
  repeatedBytes: z.number(),
  /** For a target that every frame draws alike: those draws. */
  redrawn: z.object({ vertices: z.number(), by: z.array(drawsSchema) }).optional(),
  /** The page filled it during start-up, and nothing has written to it since. */
  isFilledOnce: z.boolean(),
  /** For such a texture: the draws that sample it. */
  sampledBy: z.array(drawsSchema).optional(),
  /** One of those draws takes its vertices from a buffer that is rewritten, as batches of sprites do. */
  isBatched: z.boolean().optional(),
});

const resourceSchema = z.object({
  kind: z.enum(['texture', 'buffer']),
  /** The engine's name for it, its label or its URL. */
  name: z.string().optional(),
  /** What it is: "512×512 RGBA8 texture", or "vertex buffer". */
  shape: z.string(),
  /** For a texture with one image of 8-bit colours. */
  picture: z.object({ width: z.number(), height: z.number(), isDecoded: z.boolean() }).optional(),
  /** The scene object that it serves. `isRole` says that `name` means little without it. */
  owner: sceneObject.optional(),
  isRole: z.boolean(),
  /** The call that first gave it storage. */
  method: z.string(),
  stack: index,
  /** The latest call that uploaded to it in a measured frame. */
  upload: z.object({ method: z.string(), stack: index }).optional(),
  /** Bytes alive after warm-up and after the last frame, and bytes uploaded before and after warm-up. */
  bytes: z.object({ warm: z.number(), end: z.number() }),
  uploaded: z.object({ startup: z.number(), frame: z.number() }),
  use: useSchema.optional(),
});

export const resourceReportSchema = z.object({
  engine: z.enum(ENGINE_NAMES).optional(),
  resources: z.array(resourceSchema),
  /** Draws that one instanced draw could stand for, and how many of them that would save, over all measured frames. */
  alike: z.array(z.object({ saved: z.number(), vertices: z.number(), by: z.array(drawsSchema) })),
  positions: z.array(positionSchema),
  stacks: z.array(z.array(index)),
});

export type RawDraws = z.infer<typeof drawsSchema>;
export type RawUse = z.infer<typeof useSchema>;
export type RawResource = z.infer<typeof resourceSchema>;
export type ResourceReport = z.infer<typeof resourceReportSchema>;
