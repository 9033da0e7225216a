import { expect, onTestFinished, test } from 'vitest';
import { followBrowserWorkers } from '../../../../../harness/browser/network/blocking.js';
import { BrowserPool } from '../../../../../harness/browser/pool.js';

test('pages that open side by side, as the two sides of a comparison do, leave the browser fit for the next', async () => {
  const pool = await BrowserPool.open({});
  onTestFinished(() => pool.close());
  const browser = await (await pool.timing()).get();
  for (let pair = 0; pair < 2; pair++) {
    const pages = [await browser.newPage(), await browser.newPage()];
    await Promise.all(pages.map((page) => followBrowserWorkers(page, () => {})));
    for (const page of pages) await page.close();
  }
  expect(browser.target().type()).toBe('browser');
});
