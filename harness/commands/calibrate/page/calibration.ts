// Times every kernel, and makes a device of the readings.
import type { Device } from '../../../costs/device.js';
import { fitPrices, type Reading } from '../fit.js';
import type { Calibration, Listener, PageSettings } from '../protocol.js';
import type { Kernel } from './kernel.js';
import { KERNELS } from './kernels.js';
import { nextFrame, Stage, Unsupported } from './stage.js';
import { measureTick, timeRound } from './stopwatch.js';

const REFRESH_RATES = [30, 50, 60, 72, 75, 80, 90, 100, 120, 144, 165, 240];

/** Over many frames, because of coarse clocks. */
async function measureDisplay(): Promise<Pick<Device, 'frameMs' | 'viewport'>> {
  const start = await nextFrame();
  let [frames, elapsed] = [0, 0];
  for (; elapsed < 1000; frames++) elapsed = (await nextFrame()) - start;
  const distance = (rate: number) => Math.abs(rate - (1000 * frames) / elapsed);
  const rate = REFRESH_RATES.reduce((best, each) => (distance(each) < distance(best) ? each : best));
  return { frameMs: 1000 / rate, viewport: { width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio } };
}

async function findAdapter(listener: Listener): Promise<string> {
  const stage = new Stage();
  const gl = stage.webgl();
  const unmasked = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL;
  const adapter = String(gl.getParameter(unmasked ?? gl.RENDERER));
  stage.dispose();
  await listener.onAdapter('webgl2', adapter);
  const info = (await navigator.gpu?.requestAdapter())?.info;
  if (info) await listener.onAdapter('webgpu', `${info.vendor} ${info.architecture} ${info.description}`.trim());
  return adapter;
}

async function timeKernel(kernel: Kernel, tick: number, allowedMs: number): Promise<number | undefined> {
  const stage = new Stage();
  try {
    return await timeRound(kernel.timed ?? 'script', { round: await kernel.start(stage), stage, tick }, allowedMs);
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  } finally {
    stage.dispose();
  }
}

/** Browsers slow or stop a hidden page, so work is done again if the page was hidden meanwhile. */
async function whileVisible<Result>(work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    // A hidden page gets no frames. This one also shows the progress.
    await nextFrame();
    await new Promise((resolve) => setTimeout(resolve));
    let wasHidden = document.hidden;
    const note = () => (wasHidden = true);
    document.addEventListener('visibilitychange', note);
    const result = await work().finally(() => document.removeEventListener('visibilitychange', note));
    await new Promise((resolve) => setTimeout(resolve));
    if (!wasHidden && !document.hidden) return result;
  }
}

/** Where time allows, each kernel has two turns and its better one counts: a GPU may have been asleep, or a core busy. */
async function readKernels(seconds: number, listener: Listener): Promise<Reading[]> {
  const tick = measureTick();
  const turns = [...KERNELS, ...KERNELS];
  const best = new Map<Kernel, number>();
  let leftMs = 1000 * seconds;
  for (const [done, kernel] of turns.entries()) {
    if (done >= KERNELS.length && leftMs <= 0) break;
    await listener.onKernel(kernel.name, done, turns.length);
    const allowedMs = Math.max(0, leftMs) / (KERNELS.length - (done % KERNELS.length));
    const { ms, spent } = await whileVisible(async () => {
      const start = performance.now();
      return { ms: await timeKernel(kernel, tick, allowedMs), spent: performance.now() - start };
    });
    if (ms !== undefined) best.set(kernel, Math.min(ms, best.get(kernel) ?? ms));
    leftMs -= spent;
  }
  return [...best].map(([{ name, work, inPages = 1 }, ms]) => ({ name, work, nanoseconds: ms * 1e6 * inPages }));
}

export async function calibrate(
  { usual, seconds }: PageSettings,
  name: string,
  listener: Listener,
): Promise<Calibration> {
  const adapter = await findAdapter(listener);
  const display = await whileVisible(measureDisplay);
  const readings = await readKernels(seconds, listener);
  const { prices, assumed } = fitPrices(readings, usual.prices);
  const date = new Date().toISOString().slice(0, 10);
  const calibration = { date, browser: navigator.userAgent, adapter, assumed };
  return { device: { format: usual.format, name, ...display, calibration, prices }, readings };
}
