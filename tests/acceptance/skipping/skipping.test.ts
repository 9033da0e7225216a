import { expect, test } from 'vitest';
import { FLOORS } from '../../../harness/instruments/heap/spec.js';
import { compareWithFull, withCases } from '../../support/equivalence.js';
import { REPOSITORY } from '../../support/project.js';
import { APPS, projectOf } from '../engines/apps.js';
import { BABYLON, PLAYCANVAS, THREE } from '../installs.js';

const withEffects = (name, folder, entry, packages) => ({
  name,
  folder: new URL(`pages/${folder}`, import.meta.url),
  entry,
  packages,
  mostLoads: 1,
});
/** Ordinary scenes with shadows or masks, and post-processing. None may need a second load. */
const ORDINARY = [
  ...['composer', 'webgpu', 'webgpu-bloom'].map((page) => withEffects(`three-${page}`, 'three', `${page}.js`, THREE)),
  withEffects('babylon-effects', 'babylon', 'page.js', BABYLON),
  withEffects('playcanvas-effects', 'playcanvas', 'page.js', PLAYCANVAS),
  withEffects('pixi-effects', 'pixi', 'page.js', { 'pixi.js': '8.14.1' }),
];

// Two loads that skip alike already differ in these, so each may differ by a little. Every other value is exact.
/** It is weighed, and differs by a few hundred bytes. */
const WEIGHED = { 'teardown.heapKept': FLOORS.teardown };
/** MapLibre's messages race with its worker, by five operations each. `work` holds the same operations by class. */
const RACING = { 'startup.scriptOps': 50, 'frame.scriptOps': 2, work: Infinity };

function expectLittleDifference({ id, skipping, full, differences }, unsteady) {
  const exact = differences.filter((line) => !(line.split(':')[0] in unsteady));
  expect.soft(exact, id).toEqual([]);
  for (const [name, most] of Object.entries(unsteady)) {
    const [got = 0, wanted = 0] = [skipping, full].map(({ values }) => values[name]);
    if (most < Infinity) expect.soft(Math.abs(got - wanted), `${name} of ${id}`).toBeLessThanOrEqual(most);
  }
}

async function expectNoDifference(equipment, cases, unsteady, mostLoads = Infinity) {
  expect(cases).not.toEqual([]);
  for (const planned of cases) {
    const comparison = await compareWithFull(equipment, planned);
    const { id, skipping } = comparison;
    expectLittleDifference(comparison, unsteady);
    expect.soft(skipping.values.error, id).toBeUndefined();
    expect.soft(skipping.loads, `loads of ${id}`).toBeLessThanOrEqual(mostLoads);
  }
}

test.each([...ORDINARY, ...APPS])('skipping draws changes no count, error or picture of $name', async (app) => {
  const { root } = await projectOf(app, 15);
  const unsteady = 'maplibre-gl' in app.packages ? RACING : {};
  await withCases({ cwd: root }, (equipment, cases) => expectNoDifference(equipment, cases, unsteady, app.mostLoads));
});

test('nor of the first case of any shipped scenario', async () => {
  await withCases({ cwd: REPOSITORY }, (equipment, cases) => {
    const firsts = cases.filter(({ scenario }, index) => cases[index - 1]?.scenario !== scenario);
    return expectNoDifference(equipment, firsts, WEIGHED);
  });
});
