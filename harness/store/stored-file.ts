import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { FramegateError, messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { FORMAT } from '../model/result.js';
import { validate } from '../model/validation.js';

const laterFormat = z.object({ format: z.number().gt(FORMAT) });

/** Reads one of framegate's JSON files. `what` is its kind, such as "baseline"; `remedy` is for a damaged one. */
export async function readStored<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  { what, remedy }: { what: string; remedy: string },
): Promise<z.output<Schema>> {
  const name = `The ${what} ${path}`;
  const unreadable = (error: unknown): never => {
    throw new FramegateError(`${name} cannot be read: ${messageOf(error)}. ${remedy}`);
  };
  if ((await stat(path).catch(unreadable)).size > LIMITS.fileBytes) {
    throw new FramegateError(`${name} is over the limit of ${LIMITS.fileBytes / 2 ** 20} MiB. ${remedy}`);
  }
  const text = new TextDecoder().decode(await readFile(path).catch(unreadable));
  const conflict = text.search(/^(<{7}|={7}|>{7})/m);
  if (conflict >= 0) {
    const line = text.slice(0, conflict).split('\n').length;
    throw new FramegateError(`${name} has merge conflict markers at line ${line}. Resolve the conflict. ${remedy}`);
  }
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new FramegateError(`${name} is not JSON in UTF-8: ${messageOf(error)}. ${remedy}`);
  }
  const later = laterFormat.safeParse(data).data;
  if (later) {
    throw new FramegateError(
      `${name} has format ${later.format}, and this framegate reads ${FORMAT}. Upgrade framegate.`,
    );
  }
  return validate(schema, data, name, remedy);
}

/** Replaces a file in one step: a crash or a full disk leaves the old one whole. */
export async function writeStored(path: string, content: string | Buffer): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(path, content);
  } catch (error) {
    throw new FramegateError(
      `Could not write ${path}: ${messageOf(error)}. Any earlier file is intact. Check the free space and permissions.`,
    );
  }
}
