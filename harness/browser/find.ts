import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { FramegateError } from '../model/errors.js';

export const BROWSER_CACHE = process.env.PUPPETEER_CACHE_DIR ?? join(homedir(), '.cache', 'puppeteer');

// A headless shell starts several times faster than a full browser.
const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];
const BROWSERS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser'];
const MAC_CHROMIUM = '/Applications/Chromium.app/Contents/MacOS/Chromium';

export function isHeadlessShell(path: string): boolean {
  return /headless[-_]shell[^\\/]*$/.test(path);
}

/** Where Chrome's installer puts it. On Linux that is on the PATH, and under WSL the library would find Windows's. */
async function systemChrome(): Promise<string | undefined> {
  if (process.platform === 'linux') return undefined;
  const { Browser, ChromeReleaseChannel, computeSystemExecutablePath } = await import('@puppeteer/browsers');
  try {
    return computeSystemExecutablePath({ browser: Browser.CHROME, channel: ChromeReleaseChannel.STABLE });
  } catch {
    return existsSync(MAC_CHROMIUM) ? MAC_CHROMIUM : undefined;
  }
}

/**
 * The browser already on this machine. An installed one comes before a downloaded one, which has no usable
 * sandbox where AppArmor restricts user namespaces.
 */
export async function findBrowser({ headed = false } = {}): Promise<string | undefined> {
  const onPath = (headed ? BROWSERS : [...SHELLS, ...BROWSERS]).map((name) => which.sync(name, { nothrow: true }));
  const installed = onPath.find(Boolean) ?? (await systemChrome());
  if (installed) return installed;
  const { getInstalledBrowsers } = await import('@puppeteer/browsers');
  return (await getInstalledBrowsers({ cacheDir: BROWSER_CACHE }))
    .filter(({ browser }) => browser === 'chrome' || (browser === 'chrome-headless-shell' && !headed))
    .sort((a, b) => b.buildId.localeCompare(a.buildId, 'en', { numeric: true }))[0]?.executablePath;
}

/** The browser to use: the one asked for, else the one found. It never downloads. */
export async function resolveBrowser(chosen?: string, { headed = false } = {}): Promise<string> {
  const asked = chosen ?? (process.env.PUPPETEER_EXECUTABLE_PATH || undefined);
  const path = asked === undefined ? await findBrowser({ headed }) : which.sync(asked, { nothrow: true });
  if (path) return path;
  if (asked !== undefined) {
    const source = chosen === undefined ? 'PUPPETEER_EXECUTABLE_PATH' : '--browser';
    throw new FramegateError(`There is no browser at ${asked}. Point ${source} at a Chrome or Chromium executable.`);
  }
  const product = headed ? 'chrome' : 'chrome-headless-shell';
  throw new FramegateError(
    'No Chrome or Chromium was found. Install one, name one with --browser, or download one:\n' +
      `  npx @puppeteer/browsers@2 install ${product}@stable --path "${BROWSER_CACHE}"`,
  );
}
