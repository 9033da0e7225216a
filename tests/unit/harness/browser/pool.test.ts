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
