import { afterEach, expect, test, vi } from 'vitest';
import { BrowserPool, BrowserSlot } from '../../../../harness/browser/pool.js';

afterEach(() => vi.restoreAllMocks());

test('the browser of a watch stays open between runs, and is renewed after every tenth', async () => {
  const [opened, closed] = ['get', 'reset'].map((name) => vi.spyOn(BrowserSlot.prototype, name).mockResolvedValue());
  const pool = await BrowserPool.open({ browser: process.execPath });
  const renewals = [];
  for (let run = 1; run <= 25; run++) {
    pool.beginRun(new AbortController().signal);
    const used = await pool.counting(async (slot) => slot);
    closed.mockClear();
    await pool.rest();
    expect(opened.mock.contexts.at(-1)).toBe(used);
    if (closed.mock.contexts.includes(used)) renewals.push(run);
  }
  expect(renewals).toEqual([10, 20]);
});

test('work that outlasts its pool starts no browser', async () => {
  const pool = await BrowserPool.open({ browser: process.execPath });
  const late = pool.counting((slot) => pool.close().then(() => slot.get()));
  await expect(late).rejects.toThrow('The run has ended');
});

test('cancelled work leaves the next in its browser alone', async () => {
  const pool = await BrowserPool.open({ browser: process.execPath });
  pool.beginRun(new AbortController().signal);
  const control = new AbortController();
  await expect(pool.counting(async () => control.abort(), control.signal)).rejects.toThrow('aborted');
  expect(await pool.counting(async ({ signal }) => signal.aborted)).toBe(false);
});
