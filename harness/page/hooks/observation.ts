/** While `paused`, instruments pass calls straight through. */
export const observation = { paused: false };

/** Runs the harness's own calls, which are never counted. They must leave GL state as they found it. */
export function unobserved<Result>(work: () => Result): Result {
  const wasPaused = observation.paused;
  observation.paused = true;
  try {
    return work();
  } finally {
    observation.paused = wasPaused;
  }
}
