// Joins what the instruments counted in one load into the work that a measurement keeps.
import { greatest, sum } from 'd3-array';
import type { Measurement } from '../model/result.js';
import { usualIn, type Work, type WorkLog, workBy } from '../model/work.js';
import { priceWork, totalOf } from './costs.js';
import { DEVICES } from './devices.js';

type Joined = NonNullable<Measurement['work']>;

/** Six digits are far finer than any price, and keep a baseline readable. */
const total = (works: (Work | undefined)[]) =>
  workBy((name) => Number(sum(works, (each) => each?.[name]).toPrecision(6)));

/** What each frame did beyond the usual one, by its number. */
function excessesOf(log: WorkLog): Record<string, Work> {
  const usual = usualIn(log);
  const excessOf = (frame: Work) => workBy((name) => (frame[name] ?? 0) - (usual[name] ?? 0));
  return Object.fromEntries(Object.entries(log.frames ?? {}).map(([number, frame]) => [number, excessOf(frame)]));
}

/** The same for all the instruments together. */
export function excessByFrame(logs: readonly WorkLog[]): Map<number, Work> {
  const excesses = logs.map(excessesOf);
  const numbers = new Set(excesses.flatMap((each) => Object.keys(each)));
  return new Map([...numbers].map((number) => [Number(number), total(excesses.map((each) => each[number]))]));
}

/** Which frame is the worst depends on the prices, so this keeps the worst of each built-in device's CPU and GPU. */
function findHitches(logs: readonly WorkLog[]): Work[] {
  const frames = [...excessByFrame(logs).values()];
  const worst = Object.values(DEVICES).flatMap((device) =>
    (['cpu', 'gpu'] as const).flatMap((on) => {
      const msOf = (frame: Work) => totalOf(priceWork(frame, 'hitch', [on], device));
      const frame = greatest(frames, msOf);
      return frame && msOf(frame) > 0 ? frame : [];
    }),
  );
  return [...new Set(worst)];
}

/** `steadyFrames` is how many of the warm-up frames were like the measured ones. */
export function joinWork(logs: readonly WorkLog[], steadyFrames: number): Joined {
  const places = [...new Set(logs.flatMap(({ inWorkers = {} }) => Object.keys(inWorkers)))].sort();
  const workers = places
    .map((place) => total(logs.map(({ inWorkers }) => inWorkers?.[place])))
    .filter((work) => Object.keys(work).length > 0);
  const hitches = findHitches(logs);
  const leakedBytes = Math.round(sum(logs, (log) => log.leakedBytes));
  const canvasBytes = sum(logs, (log) => log.canvasBytes);
  return {
    frame: total(logs.map((log) => log.frame)),
    startup: total(logs.map((log) => log.startup)),
    steadyFrames,
    ...(workers.length > 0 && { workers }),
    ...(hitches.length > 0 && { hitches }),
    ...(leakedBytes > 0 && { leakedBytes }),
    ...(canvasBytes > 0 && { canvasBytes }),
  };
}
