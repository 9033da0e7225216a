import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import * as countPass from '../../../../../harness/pipeline/count-pass.js';
import { TooSlowToTime } from '../../../../../harness/timing/pace.js';
import * as timingPass from '../../../../../harness/timing/timing-pass.js';
import { inProcess } from '../../../../support/in-process.js';
import { countsOf } from '../../../../support/measurements.js';
import { casesOf, failingMetrics, leanConfig, PAINTER, pageScript, scenarioSource } from '../../../../support/pages.js';
import { createProject } from '../../../../support/project.js';

const BASELINE = 'baselines/swiftshader/row.json';
const row = (frame, more = '') => ({
  'row.scenario.ts': scenarioSource('row', frame, `params: { n: [2, 3] }, ${more}`),
});
const count = (project, ...flags) => project.framegate('run', '--counts-only', ...flags);

/** For rules that do not depend on what a case draws. */
const fakeCounts = () =>
  vi.spyOn(countPass, 'countOnce').mockImplementation(async () => countsOf({ 'frame.draws': 1 }));
afterEach(() => vi.restoreAllMocks());

async function recorded(files) {
  const project = inProcess(createProject({ 'painter.js': PAINTER, 'framegate.config.ts': leanConfig(), ...files }));
  expect((await count(project, '--update')).status).toBe(0);
  return project;
}

test('the command that it suggests quotes only what needs it', async () => {
  const project = await recorded({ ...row('paint(params.n);'), 'my config.ts': leanConfig() });
  project.write(row('paint(params.n + 1);'));
  const { stdout } = await count(project, '--config', 'my config.ts');
  expect(stdout).toMatch(/If this is intended: .* --config 'my config\.ts' --update/);
});

test('a case is new until it has a baseline, which only CI insists on', async () => {
  fakeCounts();
  const project = inProcess(
    createProject({
      'painter.js': PAINTER,
      'framegate.config.ts': leanConfig(),
      ...row('paint(params.n);'),
    }),
  );
  const { status, stdout, stderr } = await count(project);
  expect([status, project.result().cases.map(({ id, verdict }) => `${id} ${verdict}`)]).toEqual([
    0,
    ['row/n=2 new', 'row/n=3 new'],
  ]);
  expect([stdout.includes('counted 2/2'), stderr.includes('counted 2/2')]).toEqual([false, true]);
  expect(readdirSync(project.path('bench-results'))).toEqual(
    expect.arrayContaining(['result.json', 'report.html', 'summary.md']),
  );
  expect(existsSync(project.path('baselines'))).toBe(false);
  expect((await count(inProcess(project, { CI: 'true' }))).status).toBe(1);
});

test('a rise fails until it is recorded, and an unchanged case rewrites nothing', async () => {
  const project = await recorded(row('paint(params.n);'));
  const before = project.read(BASELINE);
  expect((await count(project, '--update', '--ci')).status).toBe(0);
  expect(project.read(BASELINE)).toBe(before);

  project.write(row('paint(params.n); if (params.n === 3 && index % 4 === 0) gl.flush();'));
  expect((await count(project)).status).toBe(1);
  const { 'row/n=2': same, 'row/n=3': risen } = casesOf(project);
  expect(same).toMatchObject({ verdict: 'pass', findings: [] });
  expect(risen.findings).toMatchObject([{ kind: 'count', fails: true, metric: 'frame.calls', base: 7, head: 7.25 }]);
  expect(project.read(BASELINE)).toBe(before);

  expect((await count(project, '--update', '--filter', 'n=3')).status).toBe(0);
  expect(casesOf(project)['row/n=3'].recorded).toBe(true);
  expect((await count(project, '--ci')).status).toBe(0);
});

test('drawing less passes with the same picture, and fails with another', async () => {
  const project = await recorded(row('paint(params.n); paint(params.n);'));
  project.write(row('paint(params.n === 2 ? 2 : 1);'));
  expect((await count(project)).status).toBe(1);
  const { 'row/n=2': gain, 'row/n=3': loss } = casesOf(project);
  expect(gain.verdict).toBe('pass');
  expect(gain.findings.find(({ metric }) => metric === 'frame.draws').message).toContain('--update');
  expect(loss.findings[0]).toMatchObject({ kind: 'picture', fails: true, metric: 'frame.draws' });
});

test('a baseline without a case fails a full run in CI, and only a full update removes it', async () => {
  fakeCounts();
  const project = await recorded({ ...row('paint(params.n);'), 'old.scenario.ts': scenarioSource('old', 'paint(1);') });
  rmSync(project.path('old.scenario.ts'));
  expect((await count(project, '--ci')).status).toBe(1);
  expect(casesOf(project).old.verdict).toBe('fail');
  await count(project, '--update', '--filter', 'n=2');
  await count(project, '--update', 'row.scenario.ts');
  project.write({ 'old.scenario.ts': 'export default (' });
  await count(project, '--update');
  expect(existsSync(project.path('baselines/swiftshader/old.json'))).toBe(true);
  rmSync(project.path('old.scenario.ts'));
  await count(project, '--update');
  expect(readdirSync(project.path('baselines/swiftshader'))).toEqual(['row.json']);
});

test('each kind of expectation fails the case that breaks it', async () => {
  const expectations = `expect: [
    { metric: 'frame.draws', equals: ({ n }) => n, atMost: 2 },
    { where: { n: [2] }, metric: 'frame.vertices', atLeast: 7 },
    { metric: 'frame.uniformCalls', flatOver: 'n' },
    { metric: 'frame.clears', flatOver: 'n', equals: 1 },
    { samePictureOver: 'n' },
  ]`;
  const project = inProcess(
    createProject({
      'painter.js': PAINTER,
      'framegate.config.ts': leanConfig(),
      ...row('paint(params.n);', expectations),
    }),
  );
  expect((await count(project)).status).toBe(1);
  const { 'row/n=2': small, 'row/n=3': large } = casesOf(project);
  expect(failingMetrics(small)).toEqual(['frame.vertices']);
  expect(failingMetrics(large)).toEqual(['frame.draws', 'frame.uniformCalls', undefined]);
  expect(large.findings[0].sites[0]).toMatchObject({ file: 'painter.js', name: 'drawArrays', count: 3 });
});

test('a page has slack, but not in stalls, and may not stop drawing', async () => {
  const page = (body) => ({ 'page.js': pageScript(body) });
  const project = await recorded({
    ...page('loop(() => paint(100));'),
    'framegate.config.ts': leanConfig("targets: ['page.js']"),
  });
  project.write(page('loop(() => { paint(104); gl.getError(); });'));
  expect((await count(project)).status).toBe(1);
  expect(failingMetrics(casesOf(project).page)).toEqual(['frame.stalls']);
  project.write(page('paint(100);'));
  expect((await count(project)).status).toBe(2);
  expect(casesOf(project).page.error).toContain('now draws in none');
});

test('a page that does not repeat is reported as unstable, with its cause, and fails only far above its range', async () => {
  const page = (least) => ({
    'page.js': pageScript(`
      const key = await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, true, ['sign']);
      const bytes = [...new Uint8Array(await crypto.subtle.exportKey('raw', key))];
      loop(() => paint(${least} + (bytes.pop() & 63)));`),
  });
  const project = await recorded({ ...page(3), 'framegate.config.ts': leanConfig("targets: ['page.js'], frames: 7") });
  project.write(page(400));
  expect((await count(project)).status).toBe(1);
  const { findings, base } = casesOf(project).page;
  expect(findings[0]).toMatchObject({ metric: 'frame.draws', fails: true });
  expect(findings.find(({ message }) => message.startsWith('frame.draws is unstable')).message).toContain(
    'crypto.subtle.generateKey',
  );
  expect(base.metrics['frame.draws']).toBeLessThan(67);
});

test('times and tasks are recorded apart from counts, and fail only under a tolerance', async () => {
  const tasks = 'tasks: { sort: () => Array.from({ length: 99 }, random).sort() },';
  const project = inProcess(
    createProject({
      'painter.js': PAINTER,
      'framegate.config.ts': leanConfig(),
      'row.scenario.ts': scenarioSource('row', 'paint(1);', '', tasks),
    }),
  );
  await project.framegate('run', '--update');
  expect(project.read(BASELINE)).not.toContain('time.');
  const times = Object.entries(casesOf(project).row.head.metrics).filter(([metric]) => /^(time|task)\./.test(metric));
  const metrics = Object.fromEntries(times.map(([metric, ms]) => [metric, 10 * ms]));
  vi.spyOn(timingPass, 'timeOnce').mockResolvedValue({ metrics, series: {} });
  expect((await project.framegate('run')).status).toBe(0);
  const { head, base } = casesOf(project).row;
  for (const metric of ['time.cpu', 'time.frame', 'time.frameP95', 'time.firstFrame', 'task.sort']) {
    expect(head.metrics[metric] / base.metrics[metric], metric).toBeCloseTo(10, 1);
  }
  project.write({ 'framegate.config.ts': leanConfig("tolerances: { 'time.cpu': '50%' }") });
  expect((await project.framegate('run')).status).toBe(1);
  expect(failingMetrics(casesOf(project).row)).toEqual(['time.cpu']);

  vi.spyOn(timingPass, 'timeOnce').mockRejectedValue(new TooSlowToTime('It was not timed.', 3));
  expect((await project.framegate('run')).status).toBe(2);
  project.write({ 'framegate.config.ts': leanConfig() });
  expect(await project.framegate('run')).toMatchObject({ status: 0, stdout: expect.stringContaining('not timed') });
});

test("an update removes only its own config's baselines, also those that name no config", async () => {
  fakeCounts();
  const files = { 'a.js': '', 'b.js': '', 'other.config.js': leanConfig("targets: ['b.js']") };
  const project = await recorded({ ...files, 'framegate.config.ts': leanConfig("targets: ['a.js']") });
  const baselines = () => readdirSync(project.path('baselines/swiftshader'));
  await count(project, '--update', '--config', 'other.config.js');
  expect((await count(project, '--update', '--ci')).status).toBe(0);
  expect(baselines()).toEqual(['a.json', 'b.json']);

  await count(project.edit('baselines/swiftshader/b.json', '"config": "other.config.js",', ''), '--update');
  expect(baselines()).toEqual(['a.json', 'b.json']);
  rmSync(project.path('other.config.js'));
  await count(project, '--update');
  expect(baselines()).toEqual(['a.json']);
});

test('after a run that did not finish, report does not tell the pass before it', async () => {
  const counting = fakeCounts();
  const project = await recorded({ 'a.js': '', 'framegate.config.ts': leanConfig("targets: ['a.js']") });
  const left = createProject();
  counting.mockImplementation(async () => {
    cpSync(project.path('bench-results'), left.path('bench-results'), { recursive: true });
    return countsOf({ 'frame.draws': 1 });
  });
  await count(project);
  expect((await project.framegate('report')).status).toBe(0);
  expect(await inProcess(left).framegate('report')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The last run did not finish'),
  });
});

test('compare says when small rises have added up past the committed baseline', async () => {
  const counting = fakeCounts().mockImplementation(async () => countsOf({ 'frame.draws': 100 }));
  const project = await recorded({ 'a.js': '', 'b.js': '', 'framegate.config.ts': leanConfig("targets: ['b.js']") });
  counting.mockImplementation(async (_, { site }) =>
    countsOf({ 'frame.draws': [...site.inputs].some((file) => file.endsWith('a.js')) ? 104 : 108 }),
  );
  expect((await project.framegate('compare', 'a.js', 'b.js', '--counts-only')).status).toBe(0);
  expect(casesOf(project).b.notes).toEqual([expect.stringMatching(/committed baseline.*frame\.draws 100 → 108/)]);
});

test('a page that uses chance fails, or is praised, only when ten loads agree', async () => {
  let values = [];
  const loads = (...next) => {
    values = next;
    return project;
  };
  vi.spyOn(countPass, 'countOnce').mockImplementation(async (_browser, _planned, _instruments, detail) => ({
    ...countsOf({ 'frame.draws': values.shift() ?? 2 }),
    ...(detail?.causes && { causes: {} }),
    nondeterminism: ['crypto.subtle.generateKey'],
  }));
  const project = await recorded({ 'a.js': '', 'framegate.config.ts': leanConfig("targets: ['a.js']") });
  const told = () => casesOf(project).a.findings.map(({ message }) => message.split(':')[0]);
  for (const other of [3, 1]) {
    expect((await count(loads(...Array(9).fill(other)))).status).toBe(0);
    expect(told()).toEqual(['frame.draws is unstable']);
  }
  expect((await count(loads(...Array(10).fill(3)))).status).toBe(1);
  await count(loads(2, 2, 2, 2, 3), '--update');
  expect(project.read('baselines/swiftshader/a.json')).toContain('"frame.draws": [ 2, 3 ]');
});
