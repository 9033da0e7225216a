import { type Chart, Interaction, type InteractionItem, type InteractionModeFunction } from 'chart.js';
import { getRelativePosition } from 'chart.js/helpers';

declare module 'chart.js' {
  interface InteractionModeMap {
    marked: InteractionModeFunction;
  }
}

/** A marker at `value` on the x axis, and the point that it stands for. */
export interface Marker {
  value: number;
  datasetIndex: number;
  index: number;
}

/** In pixels, either side of a marker. */
const REACH = { mouse: 6, finger: 14 };

let isFinger = false;
for (const type of ['pointerdown', 'pointermove'] as const) {
  addEventListener(
    type,
    ({ pointerType }) => {
      isFinger = pointerType !== 'mouse';
    },
    true,
  );
}

/** A finger cannot hover, so its tap shows a point's tooltip and must not also follow the point. */
export const isTap = () => isFinger;

const markersOf = new WeakMap<Chart, Marker[]>();

/** With the interaction mode `marked`, all of a marker's height leads to its point, and the rest to the nearest one. */
export const markersPlugin = (markers: Marker[]) => ({
  id: 'markers',
  start: (chart: Chart) => void markersOf.set(chart, markers),
});

Interaction.modes.marked = (chart, event, options, useFinalPosition): InteractionItem[] => {
  const { x } = getRelativePosition(event, chart);
  const pixel = (value: number) => chart.scales.x?.getPixelForValue(value) ?? 0;
  const distance = ({ value }: Marker) => Math.abs(pixel(value) - x);
  // The marker's shaded band is a tenth of a run wide on each side.
  const reach = Math.max(isFinger ? REACH.finger : REACH.mouse, pixel(0.1) - pixel(0));
  const [marker] = (markersOf.get(chart) ?? [])
    .filter((it) => distance(it) <= reach)
    .sort((a, b) => distance(a) - distance(b));
  const element = marker && chart.getDatasetMeta(marker.datasetIndex).data[marker.index];
  return element ? [{ ...marker, element }] : Interaction.modes.nearest(chart, event, options, useFinalPosition);
};
