import { verifyAdapter } from '../../browser/adapter.js';
import { BrowserPool, type PoolOptions } from '../../browser/pool.js';
import { deviceSchema } from '../../costs/device.js';
import { DEVICES } from '../../costs/devices.js';
import { FramegateError, messageOf } from '../../model/errors.js';
import { validate } from '../../model/validation.js';
import { readBundle } from '../../system/bundles.js';
import { startServer } from '../../targets/server.js';
import type { Calibration, Listener, PageExports, PageSettings } from './protocol.js';

const SECONDS = 70;
const usual = DEVICES.desktop;
const PATIENCE_SECONDS = 600;
const BROWSER_GONE =
  'The browser crashed or was closed. Chromium cannot draw text on a machine without fonts, so check that one is installed.';

/** One file that needs no network. */
export function calibrationPage(seconds = SECONDS): string {
  const settings: PageSettings = { usual, seconds };
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Calibrate this device · framegate</title>
<link rel="icon" href="data:,">
<style>${readBundle('calibration.css')}</style>
<body>
<noscript>This page needs JavaScript. If this is a preview of the file, open it in a browser.</noscript>
<script type="application/json" id="settings">${JSON.stringify(settings)}</script>
<script>${readBundle('calibration.js')}</script>
</html>
`;
}

/** Measures this machine's prices, by running the calibration page in the browser that times cases. */
export async function calibrate(name: string, options: PoolOptions, seconds = SECONDS): Promise<Calibration> {
  const pool = await BrowserPool.open({ ...options, timeout: PATIENCE_SECONDS });
  const body = calibrationPage(seconds);
  const server = await startServer(async (path) => (path === '/' ? { body } : undefined));
  const listener: Listener = {
    onKernel: (kernel, done, count) => options.onProgress?.(`calibrating: ${done + 1} of ${count}, ${kernel}`),
    onAdapter: (api, adapter) => verifyAdapter(pool.gpu, { api, adapter }),
  };
  try {
    const { device, readings } = await (await pool.timing()).ask(async (browser) => {
      const context = await browser.createBrowserContext();
      try {
        const page = await context.newPage();
        for (const [key, hear] of Object.entries(listener)) await page.exposeFunction(key, hear);
        await page.goto(server.origin);
        const start = (chosen: string) => {
          const scope = globalThis as unknown as PageExports & Listener;
          return scope.calibrate(chosen, scope);
        };
        return await page.evaluate(start, name);
      } catch (error) {
        throw new FramegateError(`Calibration failed. ${browser.connected ? messageOf(error) : BROWSER_GONE}`);
      } finally {
        await context.close().catch(() => {});
      }
    });
    // A headless browser has no display of its own.
    const shown = { ...device, frameMs: usual.frameMs, viewport: usual.viewport };
    return { device: validate(deviceSchema, shown, 'The calibration', 'Run it again.'), readings };
  } finally {
    server.close();
    await pool.close();
  }
}
