import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';

// Two sizes show what is flat and what grows. The others take minutes, and are left to `npm run bench`.
const FILTERS = ['n=15', 'n=100', 'particles-', 'playback'].flatMap((text) => ['--filter', text]);

test('every shipped scenario meets its expectations, and repeats its committed baseline exactly', async () => {
  const project = createProject().copy('renderer', 'scenarios', 'baselines').linkModules();
  const { status, stdout } = await project.framegate('run', '--counts-only', '--ci', ...FILTERS);
  expect(status, stdout).toBe(0);
  const scenarios = new Set(project.result().cases.map(({ scenario }) => `${scenario}.json`));
  expect(scenarios).toEqual(new Set(readdirSync(project.path('baselines/swiftshader'))));
  const moved = project
    .result()
    .cases.flatMap(({ id, findings }) =>
      findings.filter(({ kind }) => kind !== 'advice').map(({ message }) => `${id}: ${message}`),
    );
  expect(moved).toEqual([]);
});
