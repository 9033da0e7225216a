import { bitmapToGrid, differenceOf, type Grid } from '../../harness/model/heat-map.js';
import type { Case, HeatMap } from '../../harness/model/result.js';
import { type Child, fill, h } from './dom.js';
import { section } from './parts.js';
import { pixelsOf } from './pictures.js';

type Colour = [red: number, green: number, blue: number];

/** Brighter is more, also in grey or without red and green. */
const HEAT: Colour[] = [
  [10, 8, 30],
  [87, 16, 110],
  [188, 55, 84],
  [249, 142, 9],
  [252, 255, 164],
];
const CHANGE: Colour[] = [
  [33, 102, 172],
  [240, 240, 240],
  [178, 24, 43],
];

/** So that one layer does not look hot. */
const LEAST_HIGH = 4;

const figure = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 });
const largestOf = (grids: Grid[]) =>
  grids.flatMap(({ values }) => Array.from(values)).reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** The colours of the values from `low` to `high`. */
interface Scale {
  colours: Colour[];
  low: number;
  high: number;
}

function colourOf({ colours, low, high }: Scale, value: number): number[] {
  const place = ((value - low) / (high - low)) * (colours.length - 1);
  const index = Math.min(Math.floor(place), colours.length - 2);
  const [from, to] = [colours[index], colours[index + 1]] as [Colour, Colour];
  return from.map((start, channel) => start + ((to[channel] as number) - start) * (place - index));
}

function legend({ colours, low, high }: Scale): Child {
  const label = (value: number) => h('span', {}, `${low < 0 && value > 0 ? '+' : ''}${figure.format(value)}`);
  const gradient = `linear-gradient(to right, ${colours.map((colour) => `rgb(${colour.join(' ')})`).join()})`;
  return h('div', { class: 'heat-legend', style: `--scale: ${gradient}` }, [low, (low + high) / 2, high].map(label));
}

function shot(map: HeatMap, caption: string, grid: Grid, scale: Scale): Child {
  const { width, height, values } = grid;
  const image = new ImageData(width, height);
  for (let cell = 0; cell < values.length; cell++) {
    image.data.set([...colourOf(scale, values[cell] as number), 255], cell * 4);
  }
  const canvas = Object.assign(h('canvas', { role: 'img', 'aria-label': `${map.title}. ${caption}` }), {
    width,
    height,
  });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return h('figure', {}, canvas, legend(scale), h('figcaption', {}, caption));
}

const gridOf = async ({ png }: HeatMap) =>
  bitmapToGrid(await pixelsOf(h('img', { src: `data:image/png;base64,${png}` })));
const meanOf = ({ values }: Grid) => figure.format(Array.from(values).reduce((a, b) => a + b, 0) / values.length);

async function shots(map: HeatMap, old: HeatMap | undefined): Promise<Child> {
  const [after, before] = await Promise.all([gridOf(map), old && gridOf(old)]);
  const scale = { colours: HEAT, low: 0, high: Math.max(LEAST_HIGH, largestOf(before ? [before, after] : [after])) };
  if (!before) return shot(map, `This run: mean ${meanOf(after)}`, after, scale);
  const difference = differenceOf(before, after);
  const most = largestOf([difference]);
  const change = { colours: CHANGE, low: -most || -1, high: most || 1 };
  return [
    shot(map, `Before: mean ${meanOf(before)}`, before, scale),
    shot(map, `After: mean ${meanOf(after)}`, after, scale),
    shot(map, most === 0 ? 'Difference: none' : 'Difference: red is more', difference, change),
  ];
}

export function heatMapSection({ head, base }: Case): Child {
  const cards = (head?.heatMaps ?? []).map((map) => {
    const row = h('div', 'pictures');
    shots(
      map,
      base?.heatMaps?.find(({ title }) => title === map.title),
    )
      .catch(() => 'This map cannot be read.')
      .then((content) => fill(row, content));
    return h('div', 'card finding', h('div', 'eyebrow', `${map.title}, in ${map.unit}`), row);
  });
  return cards.length > 0 && section('heat-maps', 'Heat maps', 'Where the last frame spends its work.', cards);
}
