// Script as an engine has it: many objects of many shapes, visited once a frame. A tight loop that is repeated at once
// runs an operation several times as fast, so by itself it would make every engine look cheap.
import type { CountedKernel, Round } from './kernel.js';

const KINDS = 12;
const WARMUP_ROUNDS = 40;

interface Point {
  x: number;
  y: number;
  z: number;
}

interface Material {
  version: number;
  opacity: number;
  colour: Point;
  sides: number;
}

interface Thing {
  isVisible: boolean;
  layers: { mask: number };
  position: Point;
  rotation: Point;
  world: { elements: number[] };
  material: Material;
  depth: number;
  children: Thing[];
  isDrawn(thing: Thing): boolean;
}

const point = (seed: number): Point => ({ x: Math.sin(seed), y: Math.cos(seed), z: 1 / (seed + 2) });

/** Fields that are seldom read, and that give each kind of object a shape of its own. */
const extras = (kind: number) =>
  Object.fromEntries(Array.from({ length: 8 + kind }, (_, field) => [`field${kind}_${field}`, point(field)]));

function makeThings(count: number): Thing[] {
  const materials = Array.from({ length: 4 * KINDS }, (_, index) =>
    Object.assign(extras(index % KINDS), { version: index, opacity: 0.5, colour: point(index), sides: index & 1 }),
  );
  const hooks = [() => true, (thing: Thing) => thing.layers.mask > 0, (thing: Thing) => thing.depth < 9];
  return Array.from({ length: count }, (_, index) =>
    Object.assign(extras(index % KINDS), {
      isVisible: true,
      layers: { mask: 1 },
      position: point(index),
      rotation: point(index + 1),
      world: { elements: Array(12).fill(0.5) },
      material: materials[(index * 7) % materials.length] as Material,
      depth: 0.5,
      children: [],
      isDrawn: hooks[index % hooks.length] as Thing['isDrawn'],
    }),
  );
}

function place(thing: Thing, parent: Point): void {
  if (!thing.isVisible || !(thing.layers.mask & 1)) return;
  const { position, rotation, children } = thing;
  const { elements } = thing.world;
  elements[0] = 1 - rotation.y * rotation.y;
  elements[5] = 1 - rotation.x * rotation.z;
  elements[9] = position.x + parent.x;
  elements[10] = position.y + parent.y;
  elements[11] = position.z + parent.z;
  thing.depth = position.z * rotation.z;
  for (let at = 0; at < children.length; at++) place(children[at] as Thing, position);
}

function walkScene(count: number): Round {
  const things = makeThings(count);
  for (const [index, thing] of things.entries()) if (index > 0) things[(index - 1) >> 4]?.children.push(thing);
  const origin = point(0);
  return () => place(things[0] as Thing, origin);
}

function drawList(count: number): Round {
  const things = makeThings(count).sort((a, b) => a.material.version - b.material.version);
  const uniforms = new Float32Array(16);
  let bound: Material | undefined;
  return () => {
    for (let at = 0; at < things.length; at++) {
      const thing = things[at] as Thing;
      const { material, world } = thing;
      if (!thing.isDrawn(thing)) continue;
      if (material !== bound || material.sides) uniforms[12] = material.colour.x * material.opacity;
      bound = material;
      for (let cell = 0; cell < 12; cell++) uniforms[cell] = world.elements[cell] as number;
    }
  };
}

/** It refers to nothing outside itself, so that it can be copied. */
function tint({ material, position, layers, world, isVisible }: Thing, uniforms: number[]): void {
  if (!isVisible || !(layers.mask & 1)) return;
  const { colour } = material;
  if (uniforms[0] !== material.version) uniforms[0] = material.version;
  uniforms[1] = Math.max(colour.x, position.y);
  world.elements[0] = material.opacity;
}

/** Most of an engine's code runs once a frame, whatever the scene holds. Each copy has bytecode and caches of its own. */
function runEachOnce(count: number): Round {
  const steps = makeThings(count).map((thing, index) => {
    const copy: typeof tint = new Function(`return ${tint} // ${index}`)();
    return copy.bind(undefined, thing, [0.5, 0.5]);
  });
  return () => {
    for (let at = 0; at < steps.length; at++) steps[at]?.();
  };
}

const eachFrame = (name: string, start: () => Round): CountedKernel => ({
  name,
  timed: 'calls',
  start(stage) {
    const round = start();
    for (let turn = 0; turn < WARMUP_ROUNDS; turn++) round();
    stage.waitForFrames();
    return round;
  },
});

export const ENGINE_KERNELS: CountedKernel[] = [
  eachFrame('walking a scene', () => walkScene(2000)),
  eachFrame('preparing draws', () => drawList(2000)),
  // An engine's code also leads into the browser's own, which is just as cold. On three machines, it took 2 to 5 times as long.
  { ...eachFrame('running much code once', () => runEachOnce(400)), inPages: 3 },
];
