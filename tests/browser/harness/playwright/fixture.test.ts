import { expect, it } from 'vitest';
import { frameCounts, playwrightProject } from '../../../support/playwright.js';

// tests/acceptance/playwright has the rest.
it('measures a page that a test drives, again and again, and fails the test on the line that costs too much', async () => {
  const project = playwrightProject({
    'framegate.config.js': 'export default { frames: { warmup: 2, measure: 4 }, instruments: { heap: false } };',
    'tests/shop.spec.js': `
      import { expect, test } from 'framegate/playwright';
      test.use({ extraHTTPHeaders: { authorization: 'Bearer in-a-header-0001' } });
      test('login', async ({ page, frames }) => {
        await page.goto('/shop');
        await page.evaluate(() => {
          document.cookie = 'who=in-a-cookie-0002';
          localStorage.user = JSON.stringify({ token: 'in-storage-0003' });
          onpointerdown = () => { throw new Error('in-a-header-0001 in-a-cookie-0002 in-storage-0003'); };
        });
        await frames.measure('told', ({ drag }) => drag([5, 5], [6, 6], { frames: 1 }));
      });
      test('shop', async ({ page, frames }) => {
        await page.goto('/shop');
        const { head } = await frames.measure('one car');
        expect(head.metrics['frame.draws']).toBe(1);
        await page.getByRole('button', { name: 'Red' }).click();
        await expect(page.getByText('Loaded')).toBeVisible();
        await frames.measure('three cars');
        await frames.measure('too many', ({ step }) => step(4), { expect: [{ metric: 'frame.draws', atMost: 2 }] });
      });`,
  });
  const { status, output, tests } = await project.test();
  const { cases, error, attachments } = tests.shop;
  expect([status, ...cases.map(({ verdict }) => verdict)], output).toEqual([1, 'new', 'new', 'fail']);
  expect(cases[1].head.metrics['frame.shaderOps']).toBe(3 * cases[0].head.metrics['frame.shaderOps']);
  expect(cases[0].head.metrics['frame.scriptOps']).toBeGreaterThan(0);
  expect(frameCounts(cases[2])).toEqual(frameCounts(cases[1]));
  const line = project.read('site/shop.js').split('gl.drawArrays')[0].split('\n').length;
  expect(error).toContain(`site/shop.js:${line}`);
  expect(attachments.map(({ name }) => name)).toContain('framegate report');
  expect(project.result()).toMatchObject({ verdict: 'error', runner: 'playwright', cases: { length: 4 } });
  expect(tests.login.error).toContain('REDACTED REDACTED REDACTED');
  expect(JSON.stringify(project.result())).not.toContain('in-a');
});
