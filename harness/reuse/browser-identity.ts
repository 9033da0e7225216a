// Which browser would measure, known without starting it.
import { dirname } from 'node:path';
import type { Browser } from 'puppeteer-core';
import type { BrowserPool } from '../browser/pool.js';
import { digestFile, stampOf } from '../system/digests.js';
import type { EntryStore } from './entry-store.js';

export interface BrowserIdentity {
  version: string;
  /** The program that was named, and the one that it starts, where it is a script. */
  files: { path: string; stamp: string; digest: string }[];
  /** The stamps of the folders that hold the program which a script starts. */
  folders: string;
  /** On a real GPU, its devices and their drivers. */
  adapters?: unknown;
}

async function examine(
  browser: Browser,
  { executable, gpu }: BrowserPool,
): Promise<Omit<BrowserIdentity, 'files' | 'folders'> & { paths: string[] }> {
  const client = await browser.target().createCDPSession();
  const [version, commandLine, system] = await Promise.all([
    browser.version(),
    client.send('Browser.getBrowserCommandLine'),
    gpu === 'hardware' ? client.send('SystemInfo.getInfo') : undefined,
  ]);
  await client.detach();
  return {
    version,
    paths: [...new Set([executable, ...commandLine.arguments.slice(0, 1)])],
    adapters: system?.gpu.devices,
  };
}

/** A program is too large to read at each start, so it is read only once its stamp has changed. */
async function isUnchanged({ files }: BrowserIdentity): Promise<boolean> {
  for (const { path, stamp, digest } of files) {
    if (stampOf(path) !== stamp && (await digestFile(path)) !== digest) return false;
  }
  return true;
}

const stampsAbove = (path: string): string =>
  path === dirname(path) ? '' : `${stampOf(dirname(path))} ${stampsAbove(dirname(path))}`;

/** A script may pick the newest of several versions, as a snap's does, and a new one changes a folder above the old. */
const foldersOf = ([, started]: BrowserIdentity['files']) => (started ? stampsAbove(started.path) : '');

/** `version` comes as soon as it is known. `identity` is undefined for a browser whose program cannot be read, or if nothing can be stored. */
export function identifyBrowser(pool: BrowserPool, store: EntryStore, { isStartDue }: { isStartDue: boolean }) {
  const key = ['browser', pool.executable];
  const known = store.find<BrowserIdentity>(key, isUnchanged);
  // A GPU or its driver can change while the browser's files do not.
  const start = () => pool.counting((slot) => slot.ask((browser) => examine(browser, pool)));
  const isCurrent = (found?: BrowserIdentity) => found && found.folders === foldersOf(found.files);
  const started =
    isStartDue || pool.gpu === 'hardware' ? start() : known.then((found) => (isCurrent(found) ? undefined : start()));
  const identify = async (): Promise<BrowserIdentity | undefined> => {
    const [stored, seen] = await Promise.all([known, started]);
    const { version, paths, adapters } = seen ?? { ...(stored as BrowserIdentity), paths: [] };
    const isSame = stored?.version === version;
    if (isSame && isCurrent(stored) && stored.files.every(({ path, stamp }) => stampOf(path) === stamp))
      return { ...stored, adapters };
    if (!(await store.open())) return undefined;
    const describe = async (path: string) => ({ path, stamp: stampOf(path), digest: await digestFile(path) });
    const files = isSame
      ? stored.files.map((file) => ({ ...file, stamp: stampOf(file.path) }))
      : await Promise.all(paths.map(describe));
    const folders = foldersOf(files);
    await store.put(key, '', { version, files, folders });
    return { version, files, folders, adapters };
  };
  return {
    version: started.then(async (seen) => seen?.version ?? ((await known) as BrowserIdentity).version),
    identity: identify().catch(() => undefined),
  };
}
