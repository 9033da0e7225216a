import { expect, test } from 'vitest';
import { metricInfo, negligibleDifference } from '../../../harness/instruments/metrics.js';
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

/** Threads race, so a few operations can differ between any two loads. What skipping changed would differ in all. */
const MOST_COMPARISONS = 5;

function agree(name, got, wanted) {
  if (!metricInfo(name)?.gate?.isRough) return JSON.stringify(got) === JSON.stringify(wanted);
  // It is weighed, and not counted.
  return Math.abs(got - wanted) <= negligibleDifference(name, wanted);
}

/** The values in which no load that skips agrees with any that does not. */
function differencesIn(comparisons) {
  const [{ skipping, full }] = comparisons;
  return Object.keys({ ...skipping.values, ...full.values }).flatMap((name) => {
    const [got, wanted] = ['skipping', 'full'].map((side) => comparisons.map((each) => each[side].values[name]));
    const isAgreed = got.some((one) => wanted.some((other) => agree(name, one, other)));
    return isAgreed ? [] : { name, got, wanted };
  });
}

async function expectNoDifference(equipment, cases, mostLoads = Infinity) {
  expect(cases).not.toEqual([]);
  for (const planned of cases) {
    const comparisons = [];
    do comparisons.push(await compareWithFull(equipment, planned));
    while (comparisons.length < MOST_COMPARISONS && differencesIn(comparisons).length > 0);
    const [{ id, skipping }] = comparisons;
    expect.soft(differencesIn(comparisons), id).toEqual([]);
    expect.soft(skipping.values.error, id).toBeUndefined();
    expect.soft(skipping.loads, `loads of ${id}`).toBeLessThanOrEqual(mostLoads);
  }
}

test.each([...ORDINARY, ...APPS])('skipping draws changes no count, error or picture of $name', async (app) => {
  const { root } = await projectOf(app, 15);
  await withCases({ cwd: root }, (equipment, cases) => expectNoDifference(equipment, cases, app.mostLoads));
});

test('nor of the first case of any shipped scenario', async () => {
  await withCases({ cwd: REPOSITORY }, (equipment, cases) => {
    const firsts = cases.filter(({ scenario }, index) => cases[index - 1]?.scenario !== scenario);
    return expectNoDifference(equipment, firsts);
  });
});
