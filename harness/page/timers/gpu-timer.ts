import { type Gl, installContextTimers } from './gpu-timer-webgl.js';
import { installDeviceTimers } from './gpu-timer-webgpu.js';

/** Milliseconds that the GPU spent on a frame, or undefined when the timer cannot say. */
export type GpuTime = number | undefined;

/** Times the frames of one WebGL context or one WebGPU device. */
export interface SourceTimer {
  begin(): void;
  end(): void;
  /** One entry per frame since the last call. It is 0 for a frame that gave this source no work. */
  collect(): Promise<GpuTime[]>;
}

export interface GpuTimer {
  /** WebGPU devices are found by the timer itself. */
  begin(contexts: Iterable<Gl>): void;
  /** Call it before waiting for the GPU, so that the wait is not timed. */
  end(): void;
  /** The time of each frame since the last call. Results arrive late, so call it between blocks of frames. */
  collect(): Promise<GpuTime[]>;
}

/** Must run before the page's own code. */
export function installGpuTimer(): GpuTimer {
  const timerOf = installContextTimers();
  const deviceTimers = installDeviceTimers();
  let frames: SourceTimer[][] = [];
  return {
    begin(contexts) {
      const timers = [...Array.from(contexts, timerOf), ...deviceTimers];
      frames.push(timers);
      for (const timer of timers) timer.begin();
    },
    end() {
      for (const timer of frames.at(-1) ?? []) timer.end();
    },
    async collect() {
      const ended = frames;
      frames = [];
      const collecting = [...new Set(ended.flat())].map(async (timer) => [timer, await timer.collect()] as const);
      const results = new Map(await Promise.all(collecting));
      // A part of the frame's time would pass for the whole, so one unknown source makes the frame unknown.
      return ended
        .map((timers) => timers.reduce((sum, timer) => sum + (results.get(timer)?.shift() ?? Number.NaN), 0))
        .map((ms) => (ms > 0 ? ms : undefined));
    },
  };
}
