/** One line of `doctor`. A `problem` stops every run; a `warning` limits some. */
export type Diagnosis = { subject: string; found: string } & (
  | { level: 'ok' }
  | { level: 'warning' | 'problem'; remedy: string }
);

/** The harness's errors put the cause first and the remedy after it, on a line or in a sentence of its own. */
export function fromError(subject: string, message: string): Diagnosis {
  const [, found = message, remedy = 'Run this again.'] = /^(.+?)(?:\n|(?<=\.) (?=[A-Z]))(.*)$/s.exec(message) ?? [];
  return { subject, found, level: 'problem', remedy };
}
