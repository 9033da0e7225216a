import * as z from 'zod';
import type { ActionContext } from '../model/action.js';
import { LIMITS } from '../model/limits.js';
import { settingsObject, validate } from '../model/validation.js';

const DEFAULT_FRAMES = 30;
const point = z.tuple([z.number(), z.number()], { error: 'Expected a point, [x, y]' });
const frames = z.int().positive().max(LIMITS.frames).default(DEFAULT_FRAMES);
const dragSchema = settingsObject({
  from: point,
  to: point,
  frames,
  button: z.enum(['left', 'right', 'middle', 'back', 'forward']).optional(),
});
const wheelSchema = settingsObject({ at: point, deltaY: z.number(), frames });
const keysSchema = settingsObject({ keys: z.array(z.string()).min(1), frames });

/**
 * The usual gestures. Each event is awaited and followed by a frame, so the browser has nothing to coalesce.
 * `stepMidway` runs a frame whose picture is sure to be replaced.
 */
export function withGestures(
  { page, step }: Pick<ActionContext, 'page' | 'step'>,
  stepMidway: () => Promise<void>,
): ActionContext {
  const { mouse, keyboard } = page;
  // A page that draws in its handlers makes its last picture before the last frame.
  const stepOf = (frame: number, frames: number) => (frame < frames - 1 ? stepMidway() : step());
  return {
    page,
    step,
    async drag(from, to, options) {
      const { frames, button = 'left' } = validate(dragSchema, { from, to, ...options }, 'The call of `drag`');
      await mouse.move(...from);
      await mouse.down({ button });
      for (let frame = 1; frame <= frames; frame++) {
        const along = (axis: 0 | 1) => from[axis] + ((to[axis] - from[axis]) * frame) / frames;
        await mouse.move(along(0), along(1));
        await stepOf(frame, frames);
      }
      await mouse.up({ button });
      await step();
    },
    async wheel(at, deltaY, options) {
      const { frames } = validate(wheelSchema, { at, deltaY, ...options }, 'The call of `wheel`');
      await mouse.move(...at);
      for (let frame = 1; frame <= frames; frame++) {
        await mouse.wheel({ deltaY: deltaY / frames });
        await stepOf(frame, frames);
      }
    },
    async keys(given, options) {
      const keys = [given].flat();
      const { frames } = validate(keysSchema, { keys, ...options }, 'The call of `keys`');
      for (const key of keys) await keyboard.down(key);
      await step(frames);
      for (const key of keys.toReversed()) await keyboard.up(key);
      await step();
    },
  };
}
