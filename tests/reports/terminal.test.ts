import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { terminalReport } from '../../reports/terminal.js';
import {
  hostileRun,
  measurement,
  meshCases,
  regressedMeshCases,
  sampleCase,
  sampleRun,
  yardCase,
} from './sample-runs.js';

const report = (run, options = {}) =>
  terminalReport(run, {
    color: false,
    width: 120,
    reportPath: 'out/report.html',
    command: 'npm run bench --',
    ...options,
  });

it('shows each system beside its control over n', () => {
  expect(report(sampleRun(meshCases())).split('\n').slice(0, 5)).toEqual([
    'mesh-depth                          n=15       n=50      n=100     n=500',
    '  frame.depthClears  per-mesh         15         50        100       500',
    '                     batched           1          1          1         1',
    '  time.frame         per-mesh    1.04 ms     2.3 ms     4.1 ms   18.5 ms',
    '                     batched    0.816 ms    1.52 ms    2.52 ms   10.5 ms',
  ]);
});

it('shows a count once when every variant has the same', () => {
  const cases = meshCases().map((each) => ({ ...each, headline: ['frame.draws'] }));
  expect(report(sampleRun(cases))).toMatch(/frame\.draws +\(all\) +15 +50 +100 +500\n +time\.frame/);
});

it('suggests --update after a fall', () => {
  const findings = [{ kind: 'count', fails: false, metric: 'frame.draws', message: 'It fell.', base: 9, head: 1 }];
  const text = report(sampleRun([sampleCase('a', { 'frame.draws': 1 }, { findings })]));
  expect(text).toContain('Improved\n  a\n    frame.draws   9 → 1\n');
  expect(text).toContain('To keep the gain: npm run bench -- --update --filter a');
});

it('continues a table below when the terminal is narrow', () => {
  const lines = report(sampleRun(meshCases()), { width: 56 }).split('\n');
  const headings = lines.filter((line) => line.startsWith('mesh-depth'));
  expect(headings.map((line) => line.match(/n=\d+/g).join())).toEqual(['n=15,n=50', 'n=100,n=500']);
});

it('tells failures worst first, with their lines and objects, and how to accept them', () => {
  const text = report(sampleRun([yardCase(), ...regressedMeshCases()]));
  expect(text).toContain(
    '✗ mesh-depth/variant=batched/n=500\n    frame.depthClears   1 → 500   renderer/mesh/mesh-batcher.ts:58  +499 clear\n',
  );
  expect(text.match(/^✗ \S+/gm).map((line) => line.split('=').at(-1))).toEqual(['500', '100', '50', '15', 'orbit']);
  expect(text).toContain('draw.js:15  +30 drawElements  via src/main.ts:12');
  expect(text).toContain('30 more draws: mesh `fence`, added at yard.ts:41');
  expect(text.split('\n').slice(-3)).toEqual([
    '5 failed, 4 passed in 48 s on SwiftShader. Report: out/report.html',
    'If this is intended: npm run bench -- --update --filter yard --filter mesh-depth',
    '',
  ]);
});

it('gives intervals in a comparison, and offers --accept', () => {
  const timing = {
    'time.frame': { ratio: 1.29, low: 1.24, high: 1.35, pairs: 11, verdict: 'slower' },
    'time.cpu': { ratio: 1.04, low: 0.98, high: 1.1, pairs: 11, verdict: 'unsure', moreSeconds: 40 },
  };
  const findings = [{ kind: 'timing', fails: true, metric: 'time.frame', message: 'Slower.', base: 4.1, head: 5.3 }];
  const cases = [sampleCase('shop', { 'time.frame': 5.3 }, { verdict: 'fail', timing, findings })];
  const text = report(sampleRun(cases, { sides: { base: 'main', head: 'HEAD' } }), {
    command: 'framegate compare --base main',
  });
  expect(text).toContain('time.frame   4.1 ms → 5.3 ms   +29% (+24% to +35%), 11 pairs');
  expect(text).toMatch(/time\.cpu +unsure +\+4\.0% \(-2\.0% to \+10%\), 11 pairs; about 40 s more/);
  expect(text).toContain('If this is intended: framegate compare --base main --accept shop');
});

it('does not offer --update for a broken expectation, which it cannot mend', () => {
  const findings = [{ kind: 'expectation', fails: true, message: 'Expected 1 clear.' }];
  const text = report(sampleRun([sampleCase('a', {}, { verdict: 'fail', findings })]));
  expect(text).toContain('Expected 1 clear.');
  expect(text).not.toContain('--update');
});

it('tells the same advice, note or error once, however many cases have it', () => {
  const findings = [{ kind: 'advice', fails: false, metric: 'frame.stalls', message: 'It stalls.' }];
  const errored = ['x', 'y'].map((id) => sampleCase(id, {}, { verdict: 'error', error: 'Lost context.' }));
  const text = report(
    sampleRun([...meshCases().map((each) => ({ ...each, findings, notes: ['No timer.'] })), ...errored]),
  );
  expect(text.match(/It stalls\.|No timer\.|Lost context\./g)).toEqual(['Lost context.', 'It stalls.', 'No timer.']);
  expect(text).toContain('n=15 and 7 more');
});

it('names the adapter, and warns of a busy machine', () => {
  const run = sampleRun([sampleCase('a', {}, { head: measurement({ 'time.frame': 1 }, { adapter: 'NVIDIA H100' }) })]);
  const text = report({ ...run, environment: { ...run.environment, gpu: 'hardware', busy: true } });
  expect(text).toContain('The machine was busy');
  expect(text).toContain('1 passed in 48 s on NVIDIA H100.');
});

it('adds nothing but colour when asked for colour', () => {
  const run = sampleRun([yardCase(), ...regressedMeshCases()]);
  const coloured = report(run, { color: true });
  expect(coloured).toContain('\u001b[31m✗ yard');
  expect(stripVTControlCharacters(coloured)).toBe(report(run));
});

it("keeps users' text from steering the terminal, a CI runner or a shell", () => {
  const text = report(hostileRun());
  expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(text).not.toMatch(/^\s*::/m);

  const name = `it's $(echo x) "a" *`;
  const filter = report(hostileRun(name)).match(/--filter (.*)\n$/)[1];
  expect(execFileSync('sh', ['-c', `printf %s ${filter}`], { encoding: 'utf8' })).toBe(name);
});
