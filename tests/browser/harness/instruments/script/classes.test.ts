import { beforeAll, expect, test } from 'vitest';
import { UNIT_NS } from '../../../../../harness/instruments/script/parts.js';
import { causeKey } from '../../../../../harness/model/work.js';
import { countPages } from '../../../../support/counted-pages.js';

/** Each line runs once a frame. `least` and `most` bound its work in one class, in nanoseconds on a desktop. */
const LINES = [
  ['for (let i = 0; i < 1000; i++) floats[i] = Math.sin(i);', 'plainOps', 13_000, 20_000],
  ['for (let i = 0; i < 1000; i++) floats[i] = own.tan(i);', 'plainOps', 3000, 7000],
  ['for (let i = 0; i < 1000; i++) floats[i] = i * 2;', 'distinctOps', 5 * 35, 5 * 35],
  ['if (frames % 2) floats[0] = frames * 2;', 'distinctOps', 2 * 35, 2 * 35],
  ['for (let i = 0; i < 1000; i++) map.get(i);', 'hashing', 6900, 7100],
  ['keep = set.union(set);', 'hashing', 20_000, 100_000],
  ['keep = new Set(list);', 'hashing', 50_000, 100_000],
  ['for (let i = 0; i < 100; i++) list.push(list.shift());', 'copying', 2000, 8000],
  ['keep = { ...table };', 'copying', 500_000, 2e6],
  ['keep = { ...own };', 'copying', 10, 50],
  ['table[own.prefix + source] = 1;', 'strings', 15_000, 25_000],
  ['{ const key = own.prefix + own.prefix; table[key] = 1; }', 'strings', 50, 100],
  ['keep = source.split(/\\r?\\n/);', 'strings', 40_000, 41_000],
  ['keep = /^y|z/.test(source);', 'strings', 40_000, 41_000],
  ['keep = source.search(/y/);', 'strings', 40_000, 41_000],
  ['keep = floats[own.first + own.first];', 'strings', 0, 0],
  ['keep = JSON.stringify(source);', 'json', 200_000, 400_000],
  ['list.toSorted((a, b) => Math.cos(a * a) - Math.cos(b * b));', 'sorting', 500_000, 800_000],
  ['ordered.sort((a, b) => a - b);', 'sorting', 59_000, 61_000],
  ['keep = structuredClone(list);', 'cloning', 100_000, 150_000],
  ['port.postMessage(watched);', 'cloning', 2000, 3000],
  ['port.postMessage([floats.subarray(0, 1), floats.subarray(1, 2)]);', 'cloning', 4000, 4300],
  [
    '{ const view = new DataView(new ArrayBuffer(1e5)); port.postMessage(view, [view.buffer]); }',
    'cloning',
    2000,
    2300,
  ],
  ["keep = new Intl.DateTimeFormat('de');", 'intl', 50_000, 100_000],
  ['keep = formatter.format(1);', 'intl', 500, 700],
  ["document.body.style.left = '1px';", 'dom', 300, 600],
  ["localStorage.setItem('save', source);", 'dom', 400_000, 410_000],
  ["document.dispatchEvent(new CustomEvent('tick'));", 'dom', 2000, 2500],
  ['keep = panel.cloneNode(true);', 'dom', 38_000, 39_000],
  ['keep = panel.innerHTML;', 'dom', 4100, 4300],
  ["history.replaceState(null, '');", 'dom', 70_000, 71_000],
  ["keep = new MessageEvent('message', { data: list.slice() }); keep.data; keep.data;", 'cloning', 57_000, 58_000],
  ["new Response('0', { headers: { 'content-length': 1000 } }).json();", 'json', 3999, 4001],
  ['keep = new Float32Array(64);', 'allocations', 500, 900],
];
const SET_UP = `const list = Array.from({ length: 3000 }, (_, i) => i), ordered = list.slice(), floats = new Float32Array(1000);
const map = new Map(), set = new Set(list), table = Object.fromEntries(list.map((i) => ['k' + i, i]));
const source = 'x'.repeat(100000), own = { prefix: 'lit', first: 1, tan: (x) => x }, formatter = new Intl.NumberFormat();
let keep, reads = 0, frames = 0;
const panel = Object.assign(document.createElement('p'), { innerHTML: '<b></b>'.repeat(100) });
const port = new MessageChannel().port1, watched = { get value() { return reads++; } };`;

let counts;
beforeAll(async () => {
  const check = "if (reads !== ++frames) throw new Error('a getter ran again'); globalThis.kept = keep; paint();";
  const body = `${SET_UP}\nloop(() => {\n${LINES.map(([line]) => line).join('\n')}\n${check} });`;
  ({ page: counts } = await countPages({ page: body }, ['script'], { causes: true }));
});

test.each(LINES)('charges %s to %s', (line, name, least, most) => {
  const { code } = counts.causes[causeKey('frame', name)];
  const amount = code.filter(({ at }) => at.text.includes(line)).reduce((sum, cause) => sum + cause.amount, 0);
  expect(amount * UNIT_NS[name]).toBeGreaterThanOrEqual(least);
  expect(amount * UNIT_NS[name]).toBeLessThanOrEqual(most);
});

test("each class's causes add up to its work", () => {
  for (const [name, amount] of Object.entries(counts.measurement.work.frame)) {
    const caused = counts.causes[causeKey('frame', name)].code.reduce((sum, cause) => sum + cause.amount, 0);
    expect(caused / amount, name).toBeCloseTo(1, 3);
  }
});

test('says what earlier releases counted, for their baselines', () => {
  const added = counts.measurement.metrics['frame.scriptOps'] - counts.uncharged['frame.scriptOps'];
  // The key's characters, the spread's keys, the union's entries, and `Intl`.
  expect(added).toBeGreaterThan(100_000 + 3000 + 6000 + 84_000 - 100);
});

test('counts a built-in that a promise calls as one that the page calls', async () => {
  const parsing = (parse) => `Promise.resolve('[' + '1,'.repeat(50000) + '1]').then(${parse}); loop(() => paint());`;
  const pages = await countPages({ given: parsing('JSON.parse'), called: parsing('(t) => JSON.parse(t)') }, ['script']);
  expect(pages.called.measurement.work.startup.json).toBeGreaterThan(0);
  expect(pages.given.measurement.work.startup.json).toBe(pages.called.measurement.work.startup.json);
  const ops = ({ measurement, uncharged }) => measurement.metrics['startup.scriptOps'] - uncharged['startup.scriptOps'];
  expect(ops(pages.given)).toBe(100_003);
});

test('charges a search that stops early only for what it went through', async () => {
  const page = `const text = 'row\\n' + 'x'.repeat(100000);
    loop(() => { globalThis.kept = [text.split('\\n', 1), /^(y|[|]z)/.test(text), text.match(/^r/), text.search(/w/)]; paint(); });`;
  const { strings } = (await countPages({ page }, ['script'])).page.measurement.work.frame;
  expect(strings * UNIT_NS.strings).toBeCloseTo(120 + 45 + 75 + 75 + 7 * 0.4, 0);
});
