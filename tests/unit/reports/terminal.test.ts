import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { isGatedCount, METRIC_NAMES } from '../../../harness/instruments/metrics.js';
import { terminalReport } from '../../../reports/terminal.js';
import {
  hostileRun,
  measurement,
  meshCases,
  regressedMeshCases,
  rise,
  sampleCase,
  sampleRun,
  yardCase,
} from '../../support/sample-runs.js';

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

it('suggests --update after a fall, unless that is what ran', () => {
  const findings = [{ kind: 'count', fails: false, metric: 'frame.draws', message: 'It fell.', base: 9, head: 1 }];
  const text = report(sampleRun([sampleCase('a', { 'frame.draws': 1 }, { findings })]));
  expect(text).toContain('Improved\n  a\n    frame.draws 9 → 1\n');
  expect(text).toContain('To keep the gain: npm run bench -- --update --filter a');
  const updated = sampleRun([sampleCase('a', { 'frame.draws': 1 }, { findings, recorded: true })]);
  expect(report(updated)).not.toContain('--update');
});

it('continues a table below when the terminal is narrow', () => {
  const lines = report(sampleRun(meshCases()), { width: 56, tables: true }).split('\n');
  const headings = lines.filter((line) => line.startsWith('mesh-depth'));
  expect(headings.map((line) => line.match(/n=\d+/g).join())).toEqual(['n=15,n=50', 'n=100,n=500']);
});

it("tells each cause once, worst first, from the user's line, and what to run next", () => {
  const run = sampleRun([yardCase(), ...regressedMeshCases()]);
  expect(report({ ...run, commit: { ...run.commit, dirty: true } }).split('\n')).toEqual([
    '✗ mesh-depth/variant=batched/n=500',
    '    renderer/mesh/mesh-batcher.ts:58  499 more depth clears a frame, in `clear`.',
    '      frame.depthClears 1 → 500',
    '    likewise variant=batched/n=100; variant=batched/n=50; variant=batched/n=15',
    '',
    '✗ yard/action=orbit',
    '    yard.ts:41  30 more draws a frame, from mesh `fence`, which is added here.',
    '      frame.draws 120 → 150',
    '',
    '· yard/action=orbit   The picture changed in 25% of its pixels. The report shows both.',
    '',
    'Add --tables to see every count.',
    '5 failed, 4 passed in 48 s on SwiftShader. Report: out/report.html',
    'To find the edit: npx framegate blame --base HEAD --filter mesh-depth/variant=batched/n=500',
    'If this is intended: npm run bench -- --update --filter yard --filter mesh-depth',
    '',
  ]);
});

it('leads with a stored diagnosis, such as the one that blame gives', () => {
  const diagnoses = [{ message: 'The shadow map grew.', metrics: ['frame.draws'], site: { file: 'sun.ts', line: 3 } }];
  const text = report(sampleRun([{ ...yardCase(), diagnoses }]));
  expect(text).toMatch(/^✗ yard\S+\n {4}sun\.ts:3 {2}The shadow map grew\.\n {6}frame\.draws 120 → 150\n\n/);
});

it.each([
  [{ base: 'v 1', head: 'HEAD' }, "npx framegate blame --base 'v 1' --filter yard/action=orbit"],
  [{ base: 'npm:three@1', head: 'HEAD' }, undefined],
  [{ base: 'a.html', head: 'b.html', arePages: true }, undefined],
])('offers blame only where there are hunks to try: %o', (sides, command) => {
  const text = report(sampleRun([yardCase()], { sides }), { command: 'npx framegate compare …' });
  expect(/To find the edit: (.*)/.exec(text)?.[1]).toBe(command);
});

const rowsAt80 = (text) => text.match(/.{1,80}|^$/gm).length - 1;
const wordy = (start) => `${start}${' and then some more words'.repeat(6)}.`;
const advice = ['a', 'b', 'c', 'd'].map((name) => ({ kind: 'advice', fails: false, message: wordy(`Hint ${name}`) }));
const notes = [wordy('One'), wordy('Two')];

it.each([undefined, { base: 'origin/main', head: 'HEAD' }])('fails one case in 15 rows, whatever fails', (sides) => {
  const findings = METRIC_NAMES.filter(isGatedCount).map((metric, index) => {
    const site = {
      file: `src/systems/part-${index % 9}.ts`,
      line: 40 * index,
      count: 1001 + 37 * index,
      name: wordy('work').repeat(3),
    };
    return rise(metric, 10 ** (index % 6), 10 ** (index % 6) + site.count, { sites: [site] });
  });
  const slower = { kind: 'timing', fails: true, metric: 'time.frame', message: 'Slower.', base: 4, head: 9 };
  const timing = { 'time.frame': { ratio: 2.25, low: 2, high: 2.5, pairs: 3, verdict: 'slower' } };
  const each = { ...yardCase(), findings: [...findings, slower, ...advice], notes, timing };
  const run = sampleRun([each], { sides, notes });
  const text = report({ ...run, environment: { ...run.environment, busy: true } }, { width: 80 });
  expect(rowsAt80(text), text).toBeLessThanOrEqual(15);
  expect(text).toMatch(
    /^✗ yard.*\n {4}src\/systems\/part-\d\.ts:\d+ .*more causes in the report.*4 more under Advice/s,
  );
  expect(report(run, { tables: true })).toMatch(/Hint d/);
});

it('keeps a note beside a failure, before any advice', () => {
  const each = { ...yardCase(), findings: [...yardCase().findings, ...advice], notes: [wordy('Old baseline')] };
  expect(report(sampleRun([each]), { width: 80 })).toMatch(
    /Notes\n {2}Old baseline.*Add --tables to see 1 more under Pictures and 4 more under Advice\./s,
  );
});

it('passes a large suite in one screen, with some of each kind of remark, and the rest behind --tables', () => {
  const cases = [0, 1, 2, 3, 4, 5].flatMap((index) =>
    meshCases().map((each) => ({ ...each, id: `${index}${each.id}`, scenario: `s${index}`, findings: advice, notes })),
  );
  const text = report(sampleRun(cases), { width: 80 });
  expect(rowsAt80(text), text).toBeLessThanOrEqual(24);
  expect(text).toMatch(/One and.*Hint a.*Add --tables to see \d+ more under Advice and every count\.\n.*48 passed/s);
  expect(report(sampleRun(cases), { tables: true }).match(/n=500\n|Hint d/g)).toHaveLength(12);
});

it('shows the top three rows of each profile table, and all advice in the order given', () => {
  const rows = [60, 20, 15, 5].map((value) => ({ name: `f${value}`, value, site: { file: 'a.js', line: value } }));
  const each = sampleCase('a', {}, { profile: { Work: rows }, findings: advice.toReversed() });
  const text = report(sampleRun([each]), { explain: true, width: 40 });
  expect(text).toContain(
    '  Work\n     60%  60  f60  a.js:60\n     20%  20  f20  a.js:20\n     15%  15  f15  a.js:15\n\n',
  );
  expect(text.match(/(?<=Hint )\w/g)).toEqual(['d', 'c', 'b', 'a']);
});

it('gives intervals in a comparison, and offers --accept', () => {
  const timing = {
    'time.frame': { ratio: 1.29, low: 1.24, high: 1.35, pairs: 11, verdict: 'slower' },
    'time.cpu': { ratio: 1.04, low: 0.98, high: 1.1, pairs: 11, verdict: 'unsure', moreSeconds: 40 },
  };
  const findings = [{ kind: 'timing', fails: true, metric: 'time.frame', message: 'Slower.', base: 4.1, head: 5.3 }];
  const cases = [sampleCase('shop', { 'time.frame': 5.3 }, { verdict: 'fail', timing, findings })];
  const text = report(sampleRun(cases, { sides: { base: 'main', head: 'HEAD' } }), {
    command: 'npx framegate compare --base main',
  });
  expect(text).toContain('time.frame 4.1 ms → 5.3 ms, +29% (+24% to +35%), 11 pairs');
  expect(text).toMatch(/time\.cpu +undecided +\+4\.0% \(-2\.0% to \+10%\), 11 pairs; about 40 s more/);
  expect(text).toContain('If this is intended: npx framegate compare --base main --accept shop');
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
  expect(text.match(/It stalls\.|No timer\.|Lost context\./g)).toEqual(['Lost context.', 'No timer.', 'It stalls.']);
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
  const filter = report(hostileRun(name)).match(/--update --filter (.*)\n$/)[1];
  expect(execFileSync('sh', ['-c', `printf %s ${filter}`], { encoding: 'utf8' })).toBe(name);
});

it('leaves a cost that barely moved out of a small rise', () => {
  const cost = (metric, base, head, threshold) => ({
    kind: 'cost',
    fails: false,
    message: '',
    metric,
    base,
    head,
    threshold,
  });
  const findings = [cost('cost.cpu', 0.68, 0.744, 0.25), cost('cost.hitch', 0.01, 0.01002, 8)];
  const text = report(sampleRun([{ ...yardCase(), id: 'snow', verdict: 'pass', findings, diagnoses: [] }]));
  expect(text).toContain('· snow   +0.064 ms of CPU a frame (estimated)');
});
