import { expect, test } from 'vitest';
import { createProject } from '../support/project.js';

const copy = () => createProject().copy('renderer/shared-graph', 'scenarios/shared-graph').linkModules();
const smallest = (variant, backend) => `shared-graph/variant=${variant}/backend=${backend}/n=15`;

async function count(project, ...ids) {
  const { status } = await project.framegate('run', '--counts-only', ...ids.flatMap((id) => ['--filter', id]));
  const { cases } = project.result();
  expect(cases.map(({ id }) => id).sort()).toEqual(ids.toSorted());
  return { status, cases, failures: cases.flatMap(({ findings }) => findings.filter(({ fails }) => fails)) };
}

test('an unchanged copy passes, with 2 builds against 16 on each backend', async () => {
  const ids = ['per-material', 'shared'].flatMap((variant) =>
    ['webgpu', 'webgl2'].map((api) => smallest(variant, api)),
  );
  const { status, cases } = await count(copy(), ...ids);
  expect(status).toBe(0);
  for (const { params, head } of cases) {
    expect(head.api).toBe(params.backend);
    expect(head.metrics['startup.nodeBuilds']).toBe(params.variant === 'shared' ? 2 : 16);
  }
});

test('a key per material fails on its builds', async () => {
  const project = copy().edit(
    'renderer/shared-graph/material.ts',
    'configurationOf(key, values);',
    'configurationOf({ ...key, material: graphs.size }, values);',
  );
  const { status, failures } = await count(project, smallest('shared', 'webgpu'));
  expect(status).toBe(1);
  expect(failures).toContainEqual(expect.objectContaining({ metric: 'startup.nodeBuilds' }));
});

test("uniforms that keep the first material's values fail on the picture", async () => {
  const project = copy().edit(
    'renderer/shared-graph/forwarder.ts',
    'input.value = values[name];',
    "if ('isTextureNode' in input) input.value = values[name];",
  );
  const { status, failures } = await count(project, smallest('per-material', 'webgl2'), smallest('shared', 'webgl2'));
  expect(status).toBe(1);
  expect(failures).toContainEqual(expect.objectContaining({ message: expect.stringMatching(/picture/i) }));
});
