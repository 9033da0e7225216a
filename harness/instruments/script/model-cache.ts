// Parsed scripts, kept by their hashes: in memory for later loads, and on disk for later runs.
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../model/errors.js';
import { PACKAGE_ROOT } from '../../system/bundles.js';
import { cacheEntry } from '../../system/disk-cache.js';
import { collectIfLarge } from '../../system/garbage.js';
import { RunMemory } from '../../system/run-memory.js';
import { type Covered, type Model, modelOf, ParsedScript } from './parsed-script.js';
import { decode, encode } from './stored-model.js';

/** Scripts stay in memory until their sources add up to this many characters. */
const MOST_KEPT = 80_000_000;
/** A shorter one is parsed as quickly as it is read. */
const SHORTEST_STORED = 100_000;

/** V8 follows nesting a few thousand levels deep, and each level takes acorn many frames. */
const DEEP_STACK_MB = 128;

/** For a script that is nested too deeply for this thread's stack. */
async function deepModelOf(hash: string, ...args: Parameters<typeof modelOf>): Promise<Model> {
  const file = join(PACKAGE_ROOT, 'dist/harness/instruments/script/deep-parser.js');
  const worker = new Worker(file, { workerData: [hash, ...args], resourceLimits: { stackSizeMb: DEEP_STACK_MB } });
  const [text] = await once(worker, 'message');
  return { ...(decode(hash, text) as Model), isBeyondFirstEdition: true };
}

async function anyModelOf(hash: string, ...args: Parameters<typeof modelOf>): Promise<Model> {
  try {
    return modelOf(...args);
  } catch (error) {
    if (!/stack/.test(messageOf(error))) throw error;
    return deepModelOf(hash, ...args);
  }
}

const kept = new RunMemory<ParsedScript>();

function keep(hash: string, script: ParsedScript): ParsedScript {
  kept.delete(hash);
  let room = MOST_KEPT - script.source.length;
  for (const [oldHash, { source }] of [...kept].reverse()) {
    // Each entry has a size of its own, so that a page's many small `eval`s do not pile up.
    room -= source.length + 20_000;
    if (room < 0) kept.delete(oldHash);
  }
  kept.set(hash, script);
  return script;
}

/** A script with all of it parsed that has run. Throws if it does not parse. */
export async function parsedScript(
  { hash, isModule = false }: { hash: string; isModule?: boolean },
  covered: Covered[],
  readSource: () => Promise<string>,
): Promise<ParsedScript> {
  const known = kept.get(hash);
  if (known?.covers(covered)) return keep(hash, known);
  const source = known?.source ?? (await readSource());
  // Every edit makes a new hash, so they share 256 entries.
  const entry = source.length < SHORTEST_STORED ? undefined : cacheEntry('scripts', hash.slice(0, 2));
  const stored = entry && decode(hash, await entry.read());
  const restored = stored && new ParsedScript(source, stored);
  if (restored?.covers(covered)) return keep(hash, restored);
  await collectIfLarge(source.length);
  const model = await anyModelOf(hash, source, isModule, covered);
  await collectIfLarge(source.length);
  await entry?.write(encode(hash, model));
  return keep(hash, new ParsedScript(source, model));
}
