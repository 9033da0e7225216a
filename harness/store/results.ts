import { type Run, runSchema } from '../model/result.js';
import { readStored, writeStored } from '../system/stored-file.js';

export function readResult(path: string): Promise<Run> {
  return readStored(path, runSchema, {
    what: 'result',
    remedy: 'Name a result.json that `framegate run` or `framegate compare` wrote.',
  });
}

export function writeResult(path: string, run: Run): Promise<void> {
  return writeStored(path, `${JSON.stringify(run, null, 2)}\n`);
}
