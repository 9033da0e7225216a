import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type Environment, FORMAT } from '../model/result.js';
import { readStored, whileLocked, writeStored } from '../system/stored-file.js';
import { byId } from './baseline-file.js';

const entrySchema = z.object({ madeWith: z.string(), times: z.record(z.string(), z.number().nonnegative()) });
const fileSchema = z.object({
  format: z.literal(FORMAT),
  machine: z.string(),
  cases: z.record(z.string(), entrySchema),
});

export type RecordedTimes = z.infer<typeof entrySchema>;

export function timesPath(root: string, adapter: string, { machine }: Environment): string {
  return join(root, 'baselines', adapter, 'times', `${machine.id}.json`);
}

/** One machine's recorded times, by case id. */
export async function readTimes(path: string): Promise<Map<string, RecordedTimes>> {
  if (!existsSync(path)) return new Map();
  const remedy = 'Delete it, and record the times again with --update.';
  return new Map(
    Object.entries((await readStored(path, fileSchema, { what: 'file of recorded times', remedy })).cases),
  );
}

/** Sets the given cases, and removes those given as undefined. */
export function updateTimes(
  path: string,
  { machine }: Environment,
  changes: ReadonlyMap<string, RecordedTimes | undefined>,
): Promise<void> {
  return whileLocked(path, async () => {
    const cases = [...new Map([...(await readTimes(path)), ...changes])]
      .filter(([, recorded]) => recorded)
      .sort(([a], [b]) => byId(a, b));
    const file = {
      format: FORMAT,
      machine: `${machine.cpu}, ${machine.cores} cores`,
      cases: Object.fromEntries(cases),
    };
    await writeStored(path, `${JSON.stringify(file, null, 2)}\n`);
  });
}
