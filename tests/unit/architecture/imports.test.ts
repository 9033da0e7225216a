import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { group } from 'd3-array';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { SPECS } from '../../../harness/instruments/metrics.js';
import { REPOSITORY } from '../../support/project.js';

/** From the top down, as in docs/architecture.md. A folder imports only from the rows below its own. */
const LAYERS = [
  ['ci', 'benchmarks'],
  ['action', 'harness'],
  ['harness/playwright'],
  ['harness/cli'],
  ['harness/commands'],
  ['harness/pipeline'],
  ['harness/reuse'],
  ['reports', 'harness/timing', 'harness/store', 'harness/revisions', 'harness/targets'],
  ['harness/judge'],
  ['harness/config', 'harness/costs'],
  ['harness/instruments'],
  ['harness/browser', 'harness/page'],
  ['harness/sources'],
  ['harness/system'],
  ['harness/model'],
];

const files = globSync(['{action,benchmarks,ci,harness,reports,renderer}/**/*.ts'], { cwd: REPOSITORY });
const imports = files.flatMap((from) =>
  [
    ...readFileSync(posix.join(REPOSITORY, from), 'utf8').matchAll(
      /(?:^(?:import|export|\}).* from |^import |\bimport\()'(\.[^']*)'/gm,
    ),
  ].map(([, path]) => ({ from, to: posix.join(posix.dirname(from), path) })),
);
const partOf = (file) => /^harness\/[^/.]+(?=\/)|^[^/]+/.exec(file)[0];
const instrumentOf = (file) => /^harness\/instruments\/([^/]+)\//.exec(file)?.[1];
const told = (edges) => edges.map(({ from, to }) => `${from} → ${to}`);

it('imports only downwards', () => {
  const depth = (file) => LAYERS.findIndex((row) => row.includes(partOf(file)));
  const crossing = imports.filter(({ from, to }) => partOf(from) !== partOf(to));
  expect(crossing.length).toBeGreaterThan(100);
  expect(told(crossing.filter(({ from, to }) => depth(from) < 0 || depth(to) <= depth(from)))).toEqual([]);
});

it('has no two folders that import each other, even through others', () => {
  // A renderer system is a package of its own, whose index gathers its folders.
  const edges = imports
    .map((edge) => ({ ...edge, source: posix.dirname(edge.from), target: posix.dirname(edge.to) }))
    .filter(({ from, source, target }) => !from.startsWith('renderer/') && source !== target);
  const bySource = group(edges, ({ source }) => source);
  const reachedFrom = (folder) => {
    const reached = new Set([folder]);
    for (const each of reached) for (const { target } of bySource.get(each) ?? []) reached.add(target);
    return reached;
  };
  const reached = new Map([...bySource.keys()].map((folder) => [folder, reachedFrom(folder)]));
  expect(told(edges.filter(({ source, target }) => reached.get(target)?.has(source)))).toEqual([]);
});

it('names an instrument only in its own folder, the registry, and the doctor', () => {
  const isAllowed = (file) =>
    /^(ci\/|benchmarks\/|harness\/instruments\/registry|harness\/commands\/doctor\/)/.test(file);
  const named = imports.filter(({ from, to }) => instrumentOf(to) && instrumentOf(to) !== instrumentOf(from));
  expect(told(named.filter(({ from }) => !isAllowed(from)))).toEqual([]);
  expect(SPECS.map(({ id }) => id)).toEqual([...new Set(files.flatMap((file) => instrumentOf(file) ?? []))].sort());
});

// The probe is parsed and run in every load, and shares its globals with the page.
it('puts no package in the probe but its random generator', () => {
  const probe = readFileSync(posix.join(REPOSITORY, 'dist/bundles/probe.js'), 'utf8');
  expect([...new Set(probe.match(/(?<=\/\/ node_modules\/)[^/]+/g))]).toEqual(['pure-rand']);
});
