import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll } from 'vitest';
import { resolveBrowser } from '../../harness/browser/find.js';
import { borrowBrowser, returnBrowser } from './warm-browsers.js';

/**
 * Bundles a module and loads it in a real browser on SwiftShader, without the probe, for the tests of one file.
 * `call(name, ...args)` runs one of its exports; `reload()` gives a fresh page; `logs` holds warnings and errors.
 */
export function fixturePage(moduleUrl, buildOptions = {}) {
  let browser;
  let server;
  const fixture = {
    page: undefined,
    logs: [],
    call: (name, ...args) => fixture.page.evaluate((name, args) => globalThis.fixture[name](...args), name, args),
    async reload() {
      await fixture.page?.close();
      fixture.logs = [];
      fixture.page = await browser.newPage();
      fixture.page.on('pageerror', (error) => fixture.logs.push(error.message));
      fixture.page.on(
        'console',
        (entry) => ['warn', 'error'].includes(entry.type()) && fixture.logs.push(entry.text()),
      );
      await fixture.page.goto(`http://127.0.0.1:${server.address().port}/`);
      await fixture.page.evaluate("import('/fixture.js').then((exports) => { globalThis.fixture = exports; })");
    },
  };

  beforeAll(async () => {
    const entryPoints = [fileURLToPath(moduleUrl)];
    const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false, ...buildOptions });
    server = createServer((request, response) => {
      const isScript = request.url === '/fixture.js';
      response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
      response.end(isScript ? outputFiles[0].contents : '<!doctype html><meta charset="utf-8"><body>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser = await borrowBrowser({ executable: await resolveBrowser(), gpu: 'swiftshader' });
    await fixture.reload();
  });
  afterAll(async () => {
    await fixture.page?.close();
    if (browser) await returnBrowser(browser);
    server?.close();
  });
  return fixture;
}
