import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import puppeteer, { type Browser } from 'puppeteer-core';
import { onExit } from 'signal-exit';
import { FramegateError, messageOf } from '../model/errors.js';
import type { Gpu } from '../model/result.js';
import { killGroup } from '../system/process-group.js';
import { newTempFolder, removeTempFolder } from '../system/temp-folder.js';
import { softwareCaveat } from './adapter.js';
import { isHeadlessShell } from './find.js';
import { hearProcessErrors } from './process-errors.js';

export interface LaunchSettings {
  executable: string;
  gpu: Gpu;
  headed?: boolean;
  purpose?: keyof typeof PURPOSES;
  /** Further command-line flags. */
  flags?: readonly string[];
}

const SOFTWARE = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--use-webgpu-adapter=swiftshader',
  // Without Vulkan, WebGPU gives an adapter and then fails to present to a canvas.
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  // As in any browser without a GPU. Through SwiftShader, Canvas 2D takes 20 to 70 times as long.
  '--disable-accelerated-2d-canvas',
];

const HARDWARE: Partial<Record<NodeJS.Platform, string[]>> = {
  // Without --disable-vulkan-surface, WebGL gets the GPU while WebGPU gets SwiftShader.
  linux: ['--use-angle=vulkan', '--enable-features=Vulkan', '--disable-vulkan-surface'],
  darwin: ['--use-angle=metal'],
  win32: ['--use-angle=d3d11'],
};

const PURPOSES = {
  // No --disable-frame-rate-limit: it makes the compositor spin whenever the GPU thread is busy.
  count: [],
  // A shader cached by one page would make the next page's first frame warm.
  time: ['--disable-gpu-program-cache', '--disable-gpu-shader-disk-cache'],
};

export function flagsFor(gpu: Gpu, purpose?: LaunchSettings['purpose']): string[] {
  return [
    ...(gpu === 'swiftshader'
      ? SOFTWARE
      : ['--enable-gpu', '--ignore-gpu-blocklist', ...(HARDWARE[process.platform] ?? [])]),
    ...(purpose ? PURPOSES[purpose] : []),
    '--enable-unsafe-webgpu',
    '--disable-component-update',
    // Otherwise a case that resets the GPU leaves the later cases of its browser without a context.
    '--disable-domain-blocking-for-3d-apis',
    '--disable-gpu-process-crash-limit',
    // A scroll would be animated on the real clock.
    '--disable-smooth-scrolling',
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

/** Chromium keeps only the last of a flag, and several instruments may each give a `--js-flags`. */
export function joinFlags(flags: readonly string[], prefix = '--js-flags=', separator = ' '): string[] {
  const values = flags.filter((flag) => flag.startsWith(prefix)).map((flag) => flag.slice(prefix.length));
  const joined = values.length > 0 ? [prefix + values.join(separator)] : [];
  return [...flags.filter((flag) => !flag.startsWith(prefix)), ...joined];
}

/** SwiftShader needs no display, yet gives no context when DISPLAY names one that is gone, as after an ssh session. */
export function environmentFor(gpu: Gpu, headed: boolean, env = process.env): NodeJS.ProcessEnv {
  return { ...env, ...(gpu === 'swiftshader' && !headed && { DISPLAY: undefined }) };
}

const CLOSE_PATIENCE_MS = 3000;
const START_PATIENCE_MS = 60_000;
/** For each running browser, what kills it and removes its profile. */
const disposers = new WeakMap<Browser, () => void>();

const NO_SANDBOX = /no usable sandbox|SUID sandbox|failed to move to new namespace/i;
const SANDBOX_REMEDY =
  "Chrome's sandbox needs user namespaces, which AppArmor or a container can deny. Install the system's own Chrome or Chromium, or allow them. For pages that you trust, PUPPETEER_DANGEROUS_NO_SANDBOX=true runs without it.";
const START_REMEDY = 'Check that it is Chrome or Chromium, run it by hand to see why, or name another with --browser.';

/** Puppeteer kills a browser whose pipe has closed, which may be before it has said why. So it is asked again. */
function complaintOf(executable: string): string {
  const { error, status, stderr } = spawnSync(executable, ['--version'], { encoding: 'utf8', timeout: 5000 });
  return status === 0 ? '' : (stderr || (error?.message ?? '')).trim().slice(-1000);
}

export async function launchBrowser(
  { executable, gpu, headed = false, purpose, flags = [] }: LaunchSettings,
  patienceMs = START_PATIENCE_MS,
): Promise<Browser> {
  const killer = new AbortController();
  let browser: Browser | undefined;
  const dispose = () => {
    killer.abort();
    // The GPU and renderer processes may outlive the browser.
    killGroup(browser?.process()?.pid);
    removeTempFolder(profile);
  };
  // It also runs when a signal ends a program that embeds the harness.
  const unhook = onExit(dispose);
  const profile = newTempFolder('browser');
  const deadline = setTimeout(() => killer.abort(), patienceMs);
  const watch = hearProcessErrors(basename(profile));
  const disposeNow = () => {
    unhook();
    dispose();
  };
  try {
    const launching = puppeteer.launch({
      executablePath: executable,
      headless: !headed && (isHeadlessShell(executable) ? 'shell' : true),
      args: [...flagsFor(gpu, purpose), ...joinFlags(flags)],
      env: environmentFor(gpu, headed),
      userDataDir: profile,
      // A pipe opens no port, and the browser exits when it closes, even if this process is killed.
      pipe: true,
      signal: killer.signal,
      timeout: patienceMs,
      // Each page has its own deadline, and signals belong to the program that embeds the harness.
      protocolTimeout: 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    // Puppeteer can wait for a browser's first page for ever, even once the browser has been killed.
    const killed = once(killer.signal, 'abort').then(() => Promise.reject(killer.signal.reason));
    browser = await Promise.race([launching, killed]);
    disposers.set(browser, disposeNow);
    return browser;
  } catch (error) {
    const summary = killer.signal.aborted ? `it did not answer within ${patienceMs / 1000} s.` : undefined;
    const complaint = await watch.complaint();
    disposeNow();
    const cause = summary ? `${summary} ${complaint}`.trim() : complaint || complaintOf(executable) || messageOf(error);
    const remedy = NO_SANDBOX.test(complaint) ? SANDBOX_REMEDY : START_REMEDY + softwareCaveat(gpu);
    throw new FramegateError(`The browser at ${executable} did not start: ${cause}\n${remedy}`);
  } finally {
    clearTimeout(deadline);
    watch.stop();
  }
}

/** Ends a browser, hung or not, and removes its profile. */
export async function closeBrowser(browser: Browser): Promise<void> {
  await Promise.race([browser.close().catch(() => {}), delay(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
  disposers.get(browser)?.();
  disposers.delete(browser);
}
