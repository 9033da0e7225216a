import { expect, test } from 'vitest';
import { copyOfSystems } from '../../support/scenario-gate.js';

const FOLDER = 'scenarios/materials';
const caseOf = (project, id) => project.result().cases.find((each) => each.id === `materials/${id}`);

test('a copy with the instance in the pipeline key fails the gate on startup.pipelines', async () => {
  const file = 'renderer/materials/gpu/pipeline-cache.ts';
  const project = copyOfSystems()
    .edit(file, 'material.state.program.key', 'material.state.program.key + material.id')
    .edit(file, 'a.material.state.program.key === b.material.state.program.key', 'a.material === b.material');
  const { status, stdout } = await project.framegate('run', FOLDER, '--counts-only', '--filter', 'variant=master/n=15');
  expect(status, stdout).toBe(1);
  const { findings, head } = caseOf(project, 'variant=master/n=15');
  const failing = findings.filter(({ fails }) => fails);
  expect(failing.map(({ metric }) => metric)).toEqual(['startup.pipelines']);
  expect(head.metrics['startup.pipelines']).toBe(15);
  expect(failing[0].sites[0].file).toBe(file);
});
