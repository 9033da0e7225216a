import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';

test('every shipped case meets its expectations, and repeats its committed baseline exactly', {
  timeout: 600_000,
}, async () => {
  const project = createProject().copy('renderer', 'scenarios', 'baselines').linkModules();
  const { status, stdout } = await project.framegate('run', '--counts-only', '--ci', '--timeout', '500');
  expect(status, stdout).toBe(0);
  const moved = project
    .result()
    .cases.flatMap(({ id, findings }) =>
      findings.filter(({ kind }) => kind !== 'advice').map(({ message }) => `${id}: ${message}`),
    );
  expect(moved).toEqual([]);
});
