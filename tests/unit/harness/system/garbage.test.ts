import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { collectGarbage } from '../../../../harness/system/garbage.js';

test('frees what nothing refers to, and nothing else', async () => {
  const kept = {};
  const references = [new WeakRef({}), new WeakRef(kept)];
  // A new WeakRef holds its target until the task ends.
  await delay(0);
  await collectGarbage();
  expect(references.map((each) => each.deref())).toEqual([undefined, kept]);
});
