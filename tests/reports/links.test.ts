import { expect, it } from 'vitest';
import { commitRange } from '../../reports/links.js';

it('puts a change down to uncommitted work, when the run before it had no commit', () => {
  const commit = { hash: 'f201815'.padEnd(40, '0') };
  expect(commitRange(undefined, { ...commit, dirty: true }).label).toBe('f201815, uncommitted changes');
  expect(commitRange(undefined, commit)).toBeUndefined();
});
