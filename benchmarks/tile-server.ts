import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { PNG } from 'pngjs';

const LONGEST_DELAY_MS = 120;
const SIDE = 128;
const EXTENT = 4096;

function rasterTile(seed: number): Buffer {
  const png = new PNG({ width: SIDE, height: SIDE });
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    png.data.set([40 + ((seed * 37) % 120), 90 + (pixel % SIDE), 90 + Math.floor(pixel / SIDE), 255], pixel * 4);
  }
  return PNG.sync.write(png);
}

const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
const numberField = (tag: number, value: number) => [tag << 3, ...varint(value)];
const bytesField = (tag: number, bytes: number[]) => [(tag << 3) | 2, ...varint(bytes.length), ...bytes];

/** A Mapbox Vector Tile with one layer, `plots`, of squares on a grid with gaps. */
function vectorTile(seed: number): Buffer {
  const [moveTo, lineToThree, closePath, polygon] = [9, 26, 15, 3];
  // Steps are zigzag-encoded.
  const [forth, back] = [2 * 500, 2 * 500 - 1];
  const square = (index: number) => {
    const corner = [index % 6, Math.floor(index / 6)].map((cell) => 2 * (cell * 680 + 100));
    const geometry = [moveTo, ...corner, lineToThree, forth, 0, 0, forth, back, 0, closePath];
    return bytesField(2, [...numberField(3, polygon), ...bytesField(4, geometry.flatMap(varint))]);
  };
  const features = Array.from({ length: 36 }, (_, index) => ((index + seed) % 7 === 0 ? [] : square(index))).flat();
  const name = bytesField(1, [...Buffer.from('plots')]);
  return Buffer.from(bytesField(3, [...numberField(15, 2), ...name, ...features, ...numberField(5, EXTENT)]));
}

/** Serves tiles at `/{z}/{x}/{y}.png` and `.pbf` on the loopback address, each after a random delay. */
export async function serveTiles(): Promise<{ origin: string; close: () => void }> {
  const server = createServer(async (request, response) => {
    const [, z, x, y, format] = /^\/(\d+)\/(\d+)\/(\d+)\.(png|pbf)$/.exec(request.url ?? '') ?? [];
    await delay(randomInt(LONGEST_DELAY_MS));
    response.writeHead(format ? 200 : 404, { 'access-control-allow-origin': '*', 'cache-control': 'no-store' });
    response.end(format && (format === 'png' ? rasterTile : vectorTile)(Number(z) + 3 * Number(x) + 7 * Number(y)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
