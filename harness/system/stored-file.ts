import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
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

function unwritable(path: string, error: unknown): never {
  throw new FramegateError(
    `Could not write ${path}: ${messageOf(error)}. Any earlier file is intact. Check the free space and permissions.`,
  );
}

/**
 * Replaces a file in one step: a crash or a full disk leaves the old one whole. write-file-atomic will not do, since it
 * takes the short write of a filling disk for success. The calls are synchronous so that Ctrl-C cannot fall between.
 */
export async function writeStored(path: string, content: string | Buffer): Promise<void> {
  const target = existsSync(path) ? realpathSync.native(path) : path;
  const draft = join(dirname(target), `.framegate-${randomUUID()}.tmp`);
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, content, { flush: true });
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    unwritable(path, error);
  }
}

/** The lock of a killed run is taken over after `stale` milliseconds, well within the retries. */
const LOCKING = { realpath: false, stale: 10_000, retries: { retries: 600, minTimeout: 20, maxTimeout: 200 } };

/** Runs a read, change and write of one file while no other run does. */
export async function whileLocked(path: string, change: () => Promise<void>): Promise<void> {
  // Importing it hooks the process's signals, which only a run that updates should do.
  const { default: lockfile } = await import('proper-lockfile');
  let lost: Error | undefined;
  const onCompromised = (error: Error) => {
    lost = error;
  };
  const release = await mkdir(dirname(path), { recursive: true })
    .then(() => lockfile.lock(path, { ...LOCKING, onCompromised }))
    .catch((error) => unwritable(path, error));
  await change().finally(() => (lost ? undefined : release()));
  if (lost) throw new FramegateError(`Another run took over ${path} while this one was writing it. Run again.`);
}
