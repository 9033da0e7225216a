import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import puppeteer, { type Browser } from 'puppeteer-core';
import { FramegateError, messageOf } from '../model/errors.js';
import type { Gpu } from '../model/result.js';
import { isHeadlessShell } from './find.js';

export interface LaunchSettings {
  executable: string;
  gpu: Gpu;
  headed?: boolean;
  purpose?: keyof typeof PURPOSES;
}

const SOFTWARE = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--use-webgpu-adapter=swiftshader',
  // Without Vulkan, WebGPU gives an adapter and then fails to present to a canvas.
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
];

const HARDWARE: Partial<Record<NodeJS.Platform, string[]>> = {
  // Without --disable-vulkan-surface, WebGL gets the GPU while WebGPU gets SwiftShader.
  linux: ['--use-angle=vulkan', '--enable-features=Vulkan', '--disable-vulkan-surface'],
  darwin: ['--use-angle=metal'],
  win32: ['--use-angle=d3d11'],
};

const PURPOSES = {
  // Every counted frame is presented, and need not wait for a display that is not there.
  count: ['--disable-frame-rate-limit', '--disable-gpu-vsync'],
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
    // A scroll would be animated on the real clock.
    '--disable-smooth-scrolling',
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

const CLOSE_PATIENCE_MS = 3000;
const removeProfile = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
/** The running browsers, each with its profile folder. */
const profiles = new Map<Browser | symbol, string>();

function killBrowser(browser: Browser): void {
  const child = browser.process();
  if (child?.pid === undefined) return;
  try {
    // Outside Windows the browser leads a process group, which holds its GPU and renderer processes.
    process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
  } catch {
    // It has gone already.
  }
}

process.on('exit', () => {
  for (const [browser, profile] of profiles) {
    if (typeof browser !== 'symbol') killBrowser(browser);
    removeProfile(profile);
  }
});

export async function launchBrowser({ executable, gpu, headed = false, purpose }: LaunchSettings): Promise<Browser> {
  const profile = mkdtempSync(join(tmpdir(), 'framegate-browser-'));
  const starting = Symbol();
  profiles.set(starting, profile);
  try {
    const browser = await puppeteer.launch({
      executablePath: executable,
      headless: !headed && (isHeadlessShell(executable) ? 'shell' : true),
      args: flagsFor(gpu, purpose),
      userDataDir: profile,
      // A pipe opens no port, and the browser exits when it closes, even if this process is killed.
      pipe: true,
      // Each page has its own deadline, and signals belong to the program that embeds the harness.
      protocolTimeout: 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    profiles.set(browser, profile);
    return browser;
  } catch (error) {
    removeProfile(profile);
    throw new FramegateError(
      `The browser at ${executable} did not start: ${messageOf(error)}\nRun it by hand to see why, or name another with --browser.`,
    );
  } finally {
    profiles.delete(starting);
  }
}

/** Ends a browser, hung or not, and removes its profile. */
export async function closeBrowser(browser: Browser): Promise<void> {
  await Promise.race([browser.close().catch(() => {}), delay(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
  killBrowser(browser);
  const profile = profiles.get(browser);
  if (profile) removeProfile(profile);
  profiles.delete(browser);
}
