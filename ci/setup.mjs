// Makes a bare clone ready: packages, build, browser. It starts before anything is installed, so it imports only Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/**
 * Runs one of this file's fixed commands, and shows its output only if it fails.
 * @param {string} doing
 * @param {string} command
 */
function attempt(doing, command) {
  console.error(`framegate: ${doing}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: 'utf8', maxBuffer: Infinity, env });
  if (status !== 0) console.error(stdout + stderr);
  return status === 0;
}

/**
 * @param {string} what
 * @param {string} remedy
 * @returns {never}
 */
function giveUp(what, remedy) {
  console.error(`framegate: could not ${what}. Run this by hand, then try again:\n  ${remedy}`);
  process.exit(2);
}

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function packagesMatchLockfile() {
  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson('package-lock.json').packages;
  return Object.entries(locked).every(([folder, { version, optional }]) => {
    if (folder === '') return true;
    return existsSync(`${folder}/package.json`) ? readJson(`${folder}/package.json`).version === version : optional;
  });
}

async function installBrowser() {
  const viaPuppeteer = 'npx --yes @puppeteer/browsers install chrome-headless-shell@stable --path';
  const viaApt = 'apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium-headless-shell';
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (isDebian && process.getuid?.() === 0) {
    if (!attempt("no browser found; installing Debian's headless Chromium", viaApt)) giveUp('install Chromium', viaApt);
    return;
  }
  const command = `${viaPuppeteer} "${BROWSER_CACHE}"`;
  if (!attempt("no browser found; downloading Chrome's headless shell", command)) giveUp('download Chrome', command);
}

if (!packagesMatchLockfile()) {
  const command = 'npm ci --include=dev --no-audit --no-fund';
  if (!attempt('installing packages from the lockfile', command)) giveUp('install the packages', command);
}

await import('./build.mjs').catch(() => giveUp('build', 'node ci/build.mjs'));

/** @type {typeof import('../harness/browser/find.js')} */
const { BROWSER_CACHE, findBrowser } = await import(new URL('../dist/harness/browser/find.js', import.meta.url).href);
const isChosen = process.env.PUPPETEER_EXECUTABLE_PATH !== undefined;
if (!isChosen && !(await findBrowser())) await installBrowser();
