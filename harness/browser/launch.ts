import puppeteer, { type Browser } from 'puppeteer-core';
import { FramegateError, messageOf } from '../model/errors.js';
import type { Gpu } from '../model/result.js';
import { isHeadlessShell } from './find.js';

export interface LaunchSettings {
  executable: string;
  gpu: Gpu;
  headed?: boolean;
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

function flagsFor(gpu: Gpu): string[] {
  return [
    ...(gpu === 'swiftshader'
      ? SOFTWARE
      : ['--enable-gpu', '--ignore-gpu-blocklist', ...(HARDWARE[process.platform] ?? [])]),
    '--enable-unsafe-webgpu',
    '--disable-component-update',
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

export async function launchBrowser({ executable, gpu, headed = false }: LaunchSettings): Promise<Browser> {
  try {
    return await puppeteer.launch({
      executablePath: executable,
      headless: !headed && (isHeadlessShell(executable) ? 'shell' : true),
      args: flagsFor(gpu),
      // A pipe opens no port, and the browser exits when it closes, even if this process is killed.
      pipe: true,
    });
  } catch (error) {
    throw new FramegateError(
      `The browser at ${executable} did not start: ${messageOf(error)}\nRun it by hand to see why, or name another with --browser.`,
    );
  }
}
