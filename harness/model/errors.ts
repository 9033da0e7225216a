/** A fault the user can mend. Its message names the cause and the remedy, so it is shown without a stack. */
export class FramegateError extends Error {
  override name = 'FramegateError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
