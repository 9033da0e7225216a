// A run that is killed writes nothing, so the result before it stays behind. A file beside that result says so.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FramegateError } from '../model/errors.js';
import { writeStored } from '../system/stored-file.js';

const markerBeside = (result: string) => join(dirname(result), 'unfinished.txt');

export async function markUnfinished(result: string, startedAt: Date): Promise<void> {
  const text = `A run began at ${startedAt.toISOString()} and has not finished. result.json is that of an earlier one.\n`;
  if (existsSync(result)) await writeStored(markerBeside(result), text);
}

export const markFinished = (result: string) => rm(markerBeside(result), { force: true });

export function refuseUnfinished(result: string): void {
  if (!existsSync(markerBeside(result))) return;
  throw new FramegateError(
    `The last run did not finish, so ${result} is that of an earlier one. Run it again or, to report that earlier run, delete ${markerBeside(result)}.`,
  );
}
