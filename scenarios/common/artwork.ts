import type { Vector } from './matrices.js';

/** A cube inside the unit sphere, with the whole texture on each face. */
export function cube(): Record<'positions' | 'normals' | 'uvs' | 'indices', number[]> {
  const data: ReturnType<typeof cube> = { positions: [], normals: [], uvs: [], indices: [] };
  for (let face = 0; face < 6; face++) {
    const side = face < 3 ? 1 : -1;
    const turned = (vector: Vector) => [...vector.slice(face % 3), ...vector.slice(0, face % 3)];
    for (let corner = 0; corner < 4; corner++) {
      const u = corner & 1;
      const v = corner >> 1;
      data.positions.push(...turned([(u * 2 - 1) * side, 1 - v * 2, side]).map((value) => value / Math.sqrt(3)));
      data.normals.push(...turned([0, 0, side]));
      data.uvs.push(u, v);
    }
    data.indices.push(...[0, 2, 1, 1, 2, 3].map((corner) => face * 4 + corner));
  }
  return data;
}

/** A square grey image. `shade` maps a point, from -1 to 1 each way, to its brightness and alpha. */
function paint(size: number, shade: (x: number, y: number) => [number, number]): ImageData {
  const image = new ImageData(size, size);
  const centred = (at: number) => ((at + 0.5) / size) * 2 - 1;
  for (let at = 0; at < size * size; at++) {
    const [grey, alpha] = shade(centred(at % size), centred(Math.floor(at / size)));
    image.data.fill(grey * 255, at * 4, at * 4 + 3);
    image.data[at * 4 + 3] = alpha * 255;
  }
  return image;
}

/** A face with a bright rim around a sunken panel. */
export function panelImage(): ImageData {
  return paint(32, (x, y) => [Math.max(Math.abs(x), Math.abs(y)) > 0.76 ? 1 : 0.74 - 0.1 * (x + y), 1]);
}

export function glowImage(): ImageData {
  return paint(32, (x, y) => [1, Math.max(1 - x * x - y * y, 0) ** 2]);
}

/** From gold at 0, through pink and violet, to cyan at 1. */
export function sunset(along: number): [number, number, number, number] {
  const channel = (phase: number) => 0.66 + 0.34 * Math.cos(Math.PI * 2 * (along * 0.72 + phase));
  return [channel(-0.12), channel(0.2), channel(0.5), 1];
}
