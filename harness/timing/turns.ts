/** Ends the caller's turn, and resolves when its next one begins. */
export type Pass = () => Promise<void>;

/**
 * Runs two jobs, only ever one at a time. In each round both get a turn, and a coin decides which goes first: the
 * timing test rests on that. If one fails, the other is never resumed, so the caller must free what they hold.
 */
export async function takeTurns<Result>(
  jobs: readonly [(pass: Pass) => Promise<Result>, (pass: Pass) => Promise<Result>],
  coin: () => boolean = () => Math.random() < 0.5,
): Promise<[Result, Result]> {
  const [first, second] = [player(jobs[0]), player(jobs[1])];
  while (!first.isDone() || !second.isDone()) {
    for (const { takeTurn } of coin() ? [first, second] : [second, first]) await takeTurn();
  }
  return Promise.all([first.result, second.result]);
}

function player<Result>(job: (pass: Pass) => Promise<Result>) {
  const waiting: (() => void)[] = [];
  let onPass: (() => void) | undefined;
  let onFailure: ((error: unknown) => void) | undefined;
  let isDone = false;
  const pass = () =>
    new Promise<void>((resolve) => {
      waiting.push(resolve);
      onPass?.();
    });
  const result = pass().then(() => job(pass));
  // A job can also end between its turns, as when its page crashes.
  const end = result.finally(() => {
    isDone = true;
  });
  end.then(
    () => onPass?.(),
    (error) => onFailure?.(error),
  );
  const takeTurn = () =>
    isDone
      ? end
      : new Promise<void>((resolve, reject) => {
          [onPass, onFailure] = [resolve, reject];
          for (const resume of waiting.splice(0)) resume();
        });
  return { result, takeTurn, isDone: () => isDone };
}
