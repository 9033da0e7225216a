import { expect, test } from 'vitest';
import { metricInfo } from '../../../harness/instruments/metrics.js';
import { isCost } from '../../../harness/model/cost.js';
import { APPS, projectOf } from './apps.js';

/** The run that records, and those that are gated. The other test process keeps the machine busy meanwhile. */
const RUNS = Number(process.env.ENGINE_RUNS ?? 3);

async function run(project, ...flags) {
  const { status, stdout, stderr } = await project.framegate(
    'run',
    '--counts-only',
    '--no-cache',
    '--timeout=600',
    ...flags,
  );
  expect(status, stdout + stderr).toBeOneOf([0, 1]);
  return project.result().cases;
}

/** A run's graphics calls: the totals, and those of each frame and each method. */
function callsOf(cases) {
  const ofCalls = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).filter(([name]) =>
        ['calls', 'canvas'].includes(metricInfo(name)?.instrument ?? (isCost(name) ? '' : 'calls')),
      ),
    );
  return cases.map(({ id, head: { calls, metrics, series, unstable } }) => ({
    id,
    calls,
    metrics: ofCalls(metrics),
    series: ofCalls(series),
    unstable: ofCalls(unstable),
  }));
}

const failuresIn = (cases) =>
  cases.flatMap(({ id, findings }) => findings.flatMap(({ fails, message }) => (fails ? `${id}: ${message}` : [])));

function expectClaims(claims, cases) {
  const [alone, action] = [false, true].map((has) => cases.find(({ params }) => 'action' in params === has));
  for (const [claim, holds] of Object.entries(claims({ alone, action }))) expect.soft(holds, claim).toBe(true);
}

const draws = ({ alone, action }) => ({
  'the measured frames draw': (action ?? alone).head.metrics['frame.draws'] > 0,
});

test.each(APPS)('$name passes on its own baseline in every run, with the same calls', async (app) => {
  const project = await projectOf(app, 30);
  const runs = [await run(project, '--update')];
  do runs.push(await run(project));
  while (runs.length < RUNS);
  for (const cases of runs) {
    expect(failuresIn(cases)).toEqual([]);
    expect(callsOf(cases)).toEqual(callsOf(runs[0]));
    expectClaims(app.claims ?? draws, cases);
  }
  if (!app.fault) return;
  project.edit(app.entry, app.fault.from, app.fault.to);
  expectClaims(app.fault.claims, await run(project, '--explain', ...(app.fault.flags ?? [])));
});
