import { setTimeout as delay } from 'node:timers/promises';
import { FramegateError } from '../model/errors.js';
import type { Session } from './session.js';

/** A repeat may wait for what is no longer there, such as a button that the action has dismissed. */
const PATIENCE_MS = 10_000;
const failures = new WeakMap<Session, unknown>();

async function play(session: Session): Promise<number> {
  session.tab.renewDeadline();
  // An action may end with a button down, and Puppeteer refuses to press that again.
  await session.tab.guard(session.tab.page.mouse.reset());
  let lastFrame = performance.now();
  const playing = session.play(async () => {
    await session.step();
    lastFrame = performance.now();
  });
  for (;;) {
    const frames = await Promise.race([playing, delay(PATIENCE_MS / 10, undefined, { ref: false })]);
    if (frames !== undefined) return frames;
    if (performance.now() - lastFrame > PATIENCE_MS)
      throw new FramegateError(`It ran no frame for ${PATIENCE_MS / 1000} s.`);
  }
}

/** Plays a measured action once more, and resolves to its frames. Once that has failed, it fails at once. */
export async function playAgain(session: Session): Promise<number> {
  if (failures.has(session)) throw failures.get(session);
  return play(session).catch((error: unknown) => {
    failures.set(session, error);
    throw error;
  });
}
