import type { Canvas } from '../../../../page/graphics/surfaces.js';
import type { PassTotals, RawHeatLayer } from '../../model/protocol.js';
import { type Size, tilesOf } from '../../model/tiles.js';
import type { Pass } from './work.js';

/** Sums over the tiles of `tilesOf(target)`, row by row from the top. Add to them. */
export interface HeatLayer {
  fragments: Float32Array;
  ops: Float32Array;
}

const SHAPE_TOLERANCE = 0.02;

/** A scene drawn for post-processing has the canvas's shape. Shadow maps and cube faces are square. */
function showsCanvas(target: Size, canvas: Size): boolean {
  if (target.width === canvas.width && target.height === canvas.height) return true;
  const stretch = (target.width * canvas.height) / (target.height * canvas.width);
  return target.width !== target.height && Math.abs(stretch - 1) <= SHAPE_TOLERANCE;
}

function toBase64({ buffer }: Float32Array): string {
  const bytes = new Uint8Array(buffer);
  let text = '';
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  }
  return btoa(text);
}

/** What is kept of the latest frame in which every draw was metered. */
export class LastFrame {
  readonly #passes = new Map<Pass, PassTotals>();
  readonly #heat = new Map<Canvas, Map<string, Omit<RawHeatLayer, keyof HeatLayer> & HeatLayer>>();

  totalsOf(pass: Pass): PassTotals {
    const { name, width, height } = pass;
    const totals = this.#passes.get(pass) ?? { name, width, height, draws: 0, fragments: 0, shaderOps: 0 };
    this.#passes.set(pass, totals);
    return totals;
  }

  heatLayer(canvas: Canvas, { width, height }: Size): HeatLayer | undefined {
    if (!showsCanvas({ width, height }, canvas)) return undefined;
    const layers = this.#heat.get(canvas) ?? new Map();
    this.#heat.set(canvas, layers);
    const key = `${width} ${height}`;
    if (!layers.has(key)) {
      const { columns, rows } = tilesOf({ width, height });
      layers.set(key, {
        canvas: { id: [...this.#heat.keys()].indexOf(canvas), width: canvas.width, height: canvas.height },
        width,
        height,
        fragments: new Float32Array(columns * rows),
        ops: new Float32Array(columns * rows),
      });
    }
    return layers.get(key);
  }

  report(): { passes: PassTotals[]; heat: RawHeatLayer[] } {
    const layers = [...this.#heat.values()].flatMap((each) => [...each.values()]);
    return {
      passes: [...this.#passes.values()],
      heat: layers.map((layer) => ({ ...layer, fragments: toBase64(layer.fragments), ops: toBase64(layer.ops) })),
    };
  }
}
