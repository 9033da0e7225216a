import type { FrameTimes } from '../model/protocol.js';
import { real } from './hooks/real.js';
import type { Realm } from './realm.js';

/**
 * Times one frame from an idle GPU until the GPU has finished it. `frame` resolves to its script time.
 * The GPU's own time arrives later, from `realm.gpuTimes`.
 */
export async function timeFrame(realm: Realm, frame: () => Promise<number>): Promise<FrameTimes> {
  await realm.finish('begin');
  const start = real.now();
  const cpu = await frame();
  await realm.finish('end');
  return { cpu, frame: real.now() - start };
}
