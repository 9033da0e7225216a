import { max, median, quantile } from 'simple-statistics';
import { z } from 'zod';
import type { BrowserSlot } from '../browser/lab.js';
import { readBundle } from '../bundles.js';
import type { FrameTimes } from '../model/protocol.js';
import type { PlannedCase } from '../targets/cases.js';
import { Session } from './session.js';

export interface Times {
  metrics: Record<string, number>;
  series: Record<string, number[]>;
}

const TASK_MS = 30;

/** Times each of a scenario's tasks with tinybench, by metric name. */
export async function timeTasks({ tab, planned }: Session, milliseconds = TASK_MS): Promise<Record<string, number>> {
  if (planned.kind !== 'scenario') return {};
  await tab.guard(tab.page.evaluate(readBundle('tasks.js')));
  const times = await tab.call(z.record(z.string(), z.number()), 'timeTasks', milliseconds);
  return Object.fromEntries(Object.entries(times).map(([name, ms]) => [`task.${name}`, ms]));
}

export function summariseFrames(frames: FrameTimes[]): Times {
  const [cpu, frame] = [frames.map((each) => each.cpu), frames.map((each) => each.frame)];
  const gpu = frames.flatMap((each) => each.gpu ?? []);
  return {
    metrics: {
      'time.cpu': median(cpu),
      'time.frame': median(frame),
      'time.frameP95': quantile(frame, 0.95),
      'time.frameMax': max(frame),
      ...(gpu.length > 0 && { 'time.gpu': median(gpu) }),
    },
    series: { 'time.frame': frame, 'time.cpu': cpu },
  };
}

/** One load of a case with no spy installed. */
export function timeOnce(browser: BrowserSlot, planned: PlannedCase): Promise<Times> {
  return Session.use(browser, planned, { pass: 'time' }, async (session) => {
    await session.warmUp();
    const frames: FrameTimes[] = [];
    await session.play(async () => {
      const { times } = await session.step({ timed: true });
      if (times) frames.push(times);
    });
    const tasks = await timeTasks(session);
    await session.inspect(false);
    const { metrics, series } = summariseFrames(frames);
    const { firstFrame } = session.status;
    return {
      metrics: { ...metrics, ...(firstFrame !== undefined && { 'time.firstFrame': firstFrame }), ...tasks },
      series,
    };
  });
}
