import { expect, it } from 'vitest';
import { comparison, hashOf, REPOSITORY_URL, sampleCase, sampleRun, yardCase } from '../../../support/sample-runs.js';
import { pixelsOf, reportBrowser, textsOf, waitForText } from './report-page.js';

const open = reportBrowser();

/** Seven commits, of which the fifth triples the draws. */
const [latest, ...earlier] = [6, 5, 4, 3, 2, 1, 0].map((night) =>
  sampleRun([sampleCase('a', { 'frame.draws': night < 4 ? 10 : 30 })], { night }),
);

/** The foot of the change marker, which is nearer to the point before the change than to the one after it. */
async function markerFoot(page) {
  await page.evaluate(() => {
    window.opened = [];
    window.open = (url) => window.opened.push(url);
  });
  const [foot] = (await pixelsOf(page, '#trends canvas', 'bad')).sort((a, b) => b.y - a.y);
  return [foot.x - 2, foot.y - 10];
}

it('leads from all of a change marker to the commit that made the change, and lists its subject', async () => {
  const page = await open(latest, { earlier });
  await page.mouse.click(...(await markerFoot(page)));
  expect(await (await page.waitForFunction('opened[0]')).jsonValue()).toBe(`${REPOSITORY_URL}/commit/${hashOf(4)}`);
  expect(await textsOf(page, 'ul.changes li, .shifts tbody tr')).toEqual(
    Array(2).fill(expect.stringMatching(/Night 4$/)),
  );
});

it('answers a tap with the commit, and stays on the page', async () => {
  const page = await open(latest, { earlier, width: 390, hasTouch: true });
  await page.touchscreen.tap(...(await markerFoot(page)));
  await waitForText(page, '.tapped', 'Night 4');
  expect(await page.evaluate('opened')).toEqual([]);
  expect(await page.$eval('.tapped a', (link) => link.href)).toBe(`${REPOSITORY_URL}/commit/${hashOf(4)}`);
});

it('puts the verdict beside every percentage of a time, and counts the undecided', async () => {
  const page = await open(comparison());
  expect(await textsOf(page, 'h1')).toEqual(['1 of 3 cases failed, 1 undecided']);
  expect(await textsOf(page, '#cases .ratio')).toEqual(['+29% slower', '-50% faster', '-25% undecided']);
  expect(await textsOf(page, '#cases .badge')).toEqual(['Failed', 'Passed', 'Undecided']);
  await waitForText(page, '#times', 'needs about 1.5 h more');
  await page.click('#cases tr:last-child .id');
  await waitForText(page, 'h1', 'noisy');
  const said = await textsOf(page, '.tiles dd, tr');
  expect(said.filter((text) => text.includes('-25%')).map((text) => text.includes('undecided'))).toEqual([
    true,
    true,
    true,
  ]);
});

it('captions the frames that it draws, and shows Before and After equally sharp', async () => {
  const page = await open(comparison(), { hash: '#case=yard/action=orbit' });
  expect((await textsOf(page, '#frames figcaption'))[0]).toMatch(/^median 6 msp95 6 msworst 31 ms/);
  await waitForText(page, '#picture', 'After, in full');
  const widths = (all) => Promise.all(all.map((image) => image.decode().then(() => image.naturalWidth)));
  expect(await page.$$eval('#picture img', widths)).toEqual([64, 64, 128]);
});

it('names an error and a failure, with the failure on the first screen', async () => {
  const error = `\`ready\` never became true.${'\n  at a frame of the stack'.repeat(60)}`;
  const page = await open(sampleRun([sampleCase('a', {}, { verdict: 'error', error }), yardCase()]), { width: 390 });
  expect(await textsOf(page, 'h1')).toEqual(['1 of 2 cases failed, 1 could not be measured']);
  expect(await (await page.$('.sentence')).isIntersectingViewport({ threshold: 1 })).toBe(true);
  expect((await textsOf(page, 'pre'))[0]).toMatch(/^ready never/);
});

it.each([390, 800])('cuts off no figure or interval at %i px, in folds too', async (width) => {
  const page = await open(comparison(), { width });
  const cutOff = async () => {
    for (const fold of await page.$$('summary')) {
      await fold.click();
      // A fold is filled a moment after its click, which moves the next one.
      await page.waitForFunction((summary) => summary.nextElementSibling, {}, fold);
    }
    await page.waitForSelector('#frames table');
    return page.$$eval('td, .interval, .tiles dd, .evidence li', (all) =>
      all
        .filter((it) => it.getBoundingClientRect().right > it.closest('.card').getBoundingClientRect().right)
        .map((it) => it.outerHTML),
    );
  };
  expect(await cutOff()).toEqual([]);
  await page.click('#cases .id');
  await page.waitForSelector('#cases', { hidden: true });
  expect(await cutOff()).toEqual([]);
});
