// The kernels of the classes that the script instrument counts. An acceptance test holds each `work` to what it counts.
import type { Kernel } from './kernel.js';

const list = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, index) => make(index));
const units = () => list(300, (id) => ({ id, kind: `tree ${id}`, isAlive: id % 3 > 0, height: Math.sin(id) }));

type Place = Record<'x' | 'y' | 'z', number>;

class Node3 {
  readonly local = list(16, (index) => Math.cos(index) / 2);
  readonly world = list(16, () => 0.5);
  readonly children: Node3[] = [];
  isVisible = true;

  update(parent: number[]): void {
    const { local, world, children } = this;
    if (!this.isVisible) return;
    for (let at = 0; at < 16; at++) {
      const row = at & 3;
      const column = at - row;
      world[at] =
        (parent[row] as number) * (local[column] as number) +
        (parent[row + 4] as number) * (local[column + 1] as number) +
        (parent[row + 8] as number) * (local[column + 2] as number) +
        (parent[row + 12] as number) * (local[column + 3] as number);
    }
    for (let at = 0; at < children.length; at++) children[at]?.update(world);
  }
}

export const SCRIPT_KERNELS: Kernel[] = [
  {
    name: 'moving particles',
    work: { plainOps: 115_000 },
    start() {
      const particles = list(5000, (index) => ({ x: index / 7, y: 0.5, dx: 0.1, dy: 0.2 }));
      return () => {
        for (const particle of particles) {
          particle.dx = particle.dx * 0.99 - particle.x * 0.01 + 0.1;
          particle.dy = particle.dy * 0.99 - particle.y * 0.01 + 0.1;
          particle.x += particle.dx + 0.1;
          particle.y += particle.dy + 0.1;
        }
      };
    },
  },
  {
    name: 'a scene graph',
    work: { plainOps: 222_000 },
    start() {
      const nodes = list(500, () => new Node3());
      for (const [index, node] of nodes.entries()) if (index > 0) nodes[(index - 1) >> 3]?.children.push(node);
      const origin = new Node3().local;
      return () => nodes[0]?.update(origin);
    },
  },
  {
    name: 'testing every pair',
    work: { plainOps: 210_000 },
    start() {
      const places = list(100, (index) => ({ x: Math.sin(index), y: Math.cos(index), z: index / 99 }));
      const gap = (a: Place, b: Place) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.z - b.z);
      return () => {
        let near = 0;
        for (const a of places) for (const b of places) if (gap(a, b) < 0.5) near++;
        return near;
      };
    },
  },
  {
    name: 'waves',
    work: { plainOps: 177_000 },
    start() {
      const heights = new Float64Array(4000);
      return () => {
        for (let at = 0; at < 4000; at++) heights[at] = Math.sin(at * 0.013) * Math.exp(at * -0.001);
      };
    },
  },
  {
    name: 'map lookups',
    work: { hashing: 4000, plainOps: 28_000 },
    start() {
      const keys = list(4000, () => ({}));
      const map = new Map(keys.map((key, index) => [key, index]));
      return () => {
        let total = 0;
        for (let at = 0; at < 4000; at++) total += map.get(keys[at] as object) as number;
        return total;
      };
    },
  },
  {
    name: 'filling a set',
    work: { hashing: 7140 },
    start() {
      const keys = list(2000, () => ({}));
      return () => new Set(keys);
    },
  },
  {
    name: 'searching and splitting text',
    work: { strings: 220_500 },
    start() {
      const text = list(500, (index) => `uniform float light${index};`).join('\n');
      return () => [text.replace(/(light)\d+/g, '$1'), text.toUpperCase(), text.split(' ')];
    },
  },
  {
    name: 'numbers as text',
    work: { strings: 283_000 },
    start() {
      const labels = list(500, () => '');
      return () => {
        for (let at = 0; at < 500; at++) labels[at] = `${at}: ${(at * 0.37).toFixed(2)}`;
        return labels;
      };
    },
  },
  {
    name: 'JSON there and back',
    work: { json: 47_000 },
    start() {
      const state = units();
      return () => JSON.parse(JSON.stringify(state));
    },
  },
  {
    name: 'sorting by depth',
    work: { sorting: 19_260, plainOps: 77_000 },
    start() {
      const items = list(2000, (index) => ({ depth: Math.sin(index * index) }));
      return () => items.slice().sort((a, b) => a.depth - b.depth);
    },
  },
  {
    name: 'copying arrays',
    work: { copying: 273_000 },
    start() {
      const [from, to] = [new Float32Array(100_000).fill(1), new Float32Array(100_000)];
      const items = list(5000, () => ({}));
      return () => {
        to.set(from);
        to.fill(2);
        return [items.slice(), items.concat(items)];
      };
    },
  },
  {
    name: 'cloning',
    work: { cloning: 4420 },
    start() {
      const state = units();
      return () => structuredClone(state);
    },
  },
  {
    name: 'formatting numbers',
    work: { intl: 112 },
    start() {
      const labels = list(100, () => '');
      return () => {
        const formatter = new Intl.NumberFormat('de', { maximumFractionDigits: 1 });
        for (let at = 0; at < 100; at++) labels[at] = formatter.format(at * 1.5);
        return labels;
      };
    },
  },
  {
    name: 'changing elements',
    work: { dom: 483, strings: 21_700 },
    start() {
      const labels = list(100, () => document.createElement('div'));
      let turn = 0;
      return () => {
        turn = (turn + 1) % 1000;
        for (const label of labels) {
          label.style.left = `${turn}px`;
          label.textContent = `${turn} m`;
          label.setAttribute('data-turn', `${turn}`);
        }
      };
    },
  },
  {
    name: 'short-lived objects',
    work: { allocations: 9000, plainOps: 48_000 },
    start() {
      const latest = list<unknown>(256, () => ({}));
      return () => {
        for (let at = 0; at < 3000; at++) latest[at & 255] = { at: [at, 0, 1], speed: { x: at * 0.5, y: 0.5 } };
        return latest;
      };
    },
  },
];
