import { max, mean, median, quantile } from 'simple-statistics';
import * as z from 'zod';
import type { BrowserSlot } from '../browser/pool.js';
import { Session } from '../browser/session.js';
import type { FrameWindow } from '../judge/timing-window.js';
import { FramegateError, messageOf } from '../model/errors.js';
import type { PlannedCase } from '../model/planned-case.js';
import type { FrameTimes } from '../model/protocol.js';
import { DEFAULT_MEASURE, DEFAULT_WARMUP } from '../model/settings.js';
import { readBundle } from '../system/bundles.js';
import { FrameTimer, withoutWaits } from './frame-timer.js';
import { isSampled, SLOW_SAMPLE } from './pace.js';

export interface Times {
  metrics: Record<string, number>;
  series: Record<string, number[]>;
}

const TASK = { warmupMs: 10, ms: 30, samples: 5 };

/** Readies a scenario's tasks for `timeTask`, and gives their names. */
export async function loadTasks({ tab }: Session): Promise<string[]> {
  const names = await tab.call(z.array(z.string()), 'scenario.taskNames');
  if (names.length > 0) await tab.guard(tab.page.evaluate(`${readBundle('tasks.js')}\n//# sourceURL=framegate:tasks`));
  return names;
}

/** The median milliseconds of one call, as tinybench finds it in about `milliseconds`. */
export function timeTask({ tab }: Session, name: string, milliseconds: number, leastSamples = 1): Promise<number> {
  return tab.call(z.number(), 'timeTask', name, milliseconds, leastSamples).catch((error: unknown) => {
    if (error instanceof FramegateError) throw error;
    throw new FramegateError(`The task "${name}" threw: ${messageOf(error).split('\n')[0]}\nMend it in the scenario.`);
  });
}

export function summariseFrames(frames: FrameTimes[], typical = median): Times {
  const [cpu, frame] = [frames.map((each) => each.cpu), frames.map((each) => each.frame)];
  const gpu = frames.flatMap((each) => each.gpu ?? []);
  return {
    metrics: {
      'time.cpu': typical(cpu),
      'time.frame': typical(frame),
      'time.frameP95': quantile(frame, 0.95),
      'time.frameMax': max(frame),
      ...(gpu.length > 0 && { 'time.gpu': typical(gpu) }),
    },
    series: { 'time.frame': frame, 'time.cpu': cpu },
  };
}

/**
 * One load of a case with no spy installed. With `isSample`, slow frames are cut short, unless an action, the config or
 * a loading screen has chosen them.
 */
export function timeOnce(browser: BrowserSlot, planned: PlannedCase, { isSample = false } = {}): Promise<Times> {
  const { action, settings } = planned;
  const first = Math.min(settings.warmup, 1);
  const mayCut = {
    warmup: isSample && !action && !settings.isWarmupGiven && settings.warmup === DEFAULT_WARMUP,
    measure: isSample && !action && settings.measure === DEFAULT_MEASURE,
  };
  const most = { warmup: settings.warmup - first, measure: action ? 0 : settings.measure };
  const fewest = (part: keyof FrameWindow) => (mayCut[part] ? SLOW_SAMPLE[part] : most[part]);
  return Session.use(browser, { ...planned, settings: { ...settings, warmup: first } }, {}, async (session) => {
    await session.warmUp();
    const timer = await FrameTimer.start(session);
    const stretch = async (part: keyof FrameWindow, after: number) => {
      const frameMs: number[] = [];
      while (frameMs.length < most[part] && !(mayCut[part] && isSampled(part, frameMs))) {
        timer.checkPace(fewest(part) - frameMs.length + after);
        await timer.step();
        frameMs.push(timer.frames.at(-1)?.frame ?? 0);
      }
    };
    const known = (part: keyof FrameWindow, frames: number) => (mayCut[part] ? undefined : frames);
    const { progress } = session.tab;
    progress.begin({ doing: 'warming up', frames: known('warmup', settings.warmup), after: fewest('measure') }, first);
    // The warm-up waits for the GPU too, or its work would pile up unseen ahead of the first measured frame.
    await stretch('warmup', fewest('measure'));
    const warmup = timer.frames.length;
    progress.begin({ doing: 'timing', frames: known('measure', most.measure) });
    await (action ? session.play(() => timer.step()) : stretch('measure', 0));
    const frames = withoutWaits((await timer.finish()).slice(warmup));
    // An action's work may all be in a few of its frames, which a median would hide.
    const { metrics, series } = summariseFrames(frames, action ? mean : median);
    const tasks: Times['metrics'] = {};
    for (const name of await loadTasks(session)) {
      await timeTask(session, name, TASK.warmupMs);
      tasks[`task.${name}`] = await timeTask(session, name, TASK.ms, TASK.samples);
    }
    await session.inspect();
    const { firstFrame } = session.status;
    return {
      metrics: { ...metrics, ...(firstFrame !== undefined && { 'time.firstFrame': firstFrame }), ...tasks },
      series,
    };
  });
}
