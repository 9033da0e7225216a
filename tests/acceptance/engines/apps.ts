import { readFileSync } from 'node:fs';
import { serveTiles } from '../../../benchmarks/tile-server.js';
import { afterFile } from '../../support/cleanup.js';
import { createProject } from '../../support/project.js';
import { BABYLON, FIBER, KONVA, MAPLIBRE, PLAYCANVAS, withEngine } from '../installs.js';
import { REGRESSIONS } from '../regressions/cases.js';

const page = (path) => new URL(`pages/${path}`, import.meta.url);
const own = (name, entry, packages) => ({ name, folder: page(name), entry, packages });
const perFrame = (judged, counter) => judged?.head?.metrics[`frame.${counter}`];
const leaks = (judged) => judged?.findings.filter(({ message }) => /\bleak/i.test(message)) ?? [];
const onDemand = ({ alone, action }) => ({
  'it draws nothing when left alone': perFrame(alone, 'draws') === 0,
  'the action draws': perFrame(action, 'draws') > 0,
});

const drawsIn2d = ({ alone }) => ({
  'it is measured in 2D': alone?.head.api === '2d' && perFrame(alone, 'canvasPixels') > 0,
});

/** `claims` tells what must hold of a run's cases. `fault` is an edit, and what must hold against the earlier baseline. */
export const APPS = [
  own('babylon', 'page.js', BABYLON),
  own('playcanvas', 'page.js', PLAYCANVAS),
  own('phaser', 'page.js', { phaser: '4.3.0' }),
  { ...own('konva', 'page.js', KONVA), claims: drawsIn2d },
  { ...own('chart', 'page.js', { 'chart.js': '4.6.4' }), claims: drawsIn2d },
  own('fiber', 'page.jsx', FIBER),
  {
    ...own('fiber-demand', 'page.jsx', FIBER),
    claims: onDemand,
    fault: {
      from: ' frameloop="demand"',
      to: '',
      // One mesh on so small a canvas costs less than any floor.
      flags: ['--gate=counts'],
      claims: ({ alone }) => ({
        'without demand mode, its draws fail the gate':
          alone?.findings.some(({ metric, fails }) => fails && metric === 'frame.draws') === true,
      }),
    },
  },
  {
    ...own('map', 'page.js', MAPLIBRE),
    claims: (cases) => ({
      ...onDemand(cases),
      'the zoom fills the tile cache': perFrame(cases.action, 'bytesKept') > 0,
      'the tile cache is not called a leak': leaks(cases.action).length === 0,
      'it is called a cache': /as a cache does/.test(String(cases.action?.notes)),
    }),
    fault: {
      from: 'export { map };',
      to: "map.on('zoom', () => map.getCanvas().getContext('webgl2').createBuffer());",
      claims: ({ action }) => ({
        'a planted leak is called one, with its line first': leaks(action).some(
          ({ sites }) => sites?.[0]?.file === 'page.js' && sites[0].name === 'createBuffer',
        ),
      }),
    },
  },
  ...REGRESSIONS.map(({ name, folder, ...known }) => ({
    name,
    folder,
    entry: 'page.js',
    packages: { [known.package]: known.good },
  })),
];

/** A project that measures one app, for this many frames after as many. */
export async function projectOf({ name, folder, entry, packages }, frames) {
  const tiles = await serveTiles();
  afterFile(tiles.close);
  const project = createProject({
    'framegate.config.js': readFileSync(page('framegate.config.js')),
    'app.json': JSON.stringify({ name, entry, frames, tiles: tiles.origin }),
  });
  return withEngine(project, packages, folder);
}
