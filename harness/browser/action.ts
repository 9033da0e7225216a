import type { Action } from '../model/action.js';
import { FramegateError } from '../model/errors.js';
import { plural } from '../model/format.js';
import { LIMITS } from '../model/limits.js';
import { withGestures } from './gestures.js';
import type { Tab } from './tab.js';
import { runUserCode } from './user-code.js';

const NOT_AWAITED = 'The action went on while a step was still running. Put `await` before each `step` and gesture.';

/** Plays an action once, with `frame` running each of its frames. Resolves to how many there were. */
export async function playAction(
  session: { tab: Tab; takeInput(): Promise<void> },
  action: Action,
  frame: (mayBeLast: boolean) => Promise<unknown>,
): Promise<number> {
  let frames = 0;
  let isStepping = false;
  const run = async (count: number, mayEnd: boolean) => {
    if (isStepping) throw new FramegateError(NOT_AWAITED);
    if (!Number.isInteger(count) || count < 0)
      throw new FramegateError(`The action called step(${count}). Give it a whole number of frames.`);
    if (frames + count > LIMITS.frames)
      throw new FramegateError(`The action runs past the limit of ${LIMITS.frames} frames. Make it end sooner.`);
    isStepping = true;
    await session.takeInput();
    for (const end = frames + count; frames < end; frames++) await frame(mayEnd && frames === end - 1);
    isStepping = false;
  };
  // What the action did not await must fail the case, and not the process.
  let failure: unknown;
  let unfinished = 0;
  const watched =
    <Args extends unknown[]>(work: (...args: Args) => Promise<void>) =>
    (...args: Args) => {
      const running = work(...args);
      unfinished++;
      const onError = (error: unknown) => {
        failure ??= error;
      };
      running.then(() => unfinished--, onError);
      return running;
    };
  const { page, step, drag, wheel, keys } = withGestures(
    { page: session.tab.page, step: (count = 1) => run(count, true) },
    () => run(1, false),
  );
  const context = { page, step: watched(step), drag: watched(drag), wheel: watched(wheel), keys: watched(keys) };

  await runUserCode(session.tab, 'The action', async () => {
    await action(context);
    if (failure) throw failure;
  }).catch((error: Error) => {
    if (!error.message.startsWith('It hung')) throw error;
    throw new FramegateError(
      `The action had not ended after ${plural(frames, 'frame')}. The page's timers and frames run only in \`step\`, so it must not wait for them.\n${error.message}`,
    );
  });
  if (unfinished > 0) throw new FramegateError(NOT_AWAITED);
  if (frames === 0) throw new FramegateError('The action measured nothing. Call `await step()` after each input.');
  return frames;
}
