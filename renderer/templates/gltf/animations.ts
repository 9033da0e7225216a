import { type BufferAttribute, Mesh, type Object3D } from 'three';
import type { GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { Animation, Track } from '../template.js';
import { itemAt } from '../template-error.js';
import type { GltfAnimation, GltfDocument } from './document.js';
import { nodeOf } from './node-tags.js';
import { INTERPOLATIONS, PROPERTIES, supported } from './support.js';

/** An animation whose tracks still point at glTF nodes. */
export interface NodeAnimation {
  name: string;
  duration: number;
  tracks: (Omit<Track, 'object'> & { node: number | undefined })[];
}

/** Reads the channels themselves: three's clips find their targets by name, which two nodes can share. */
export function readAnimations(parser: GLTFParser, { animations = [] }: GltfDocument): Promise<NodeAnimation[]> {
  return Promise.all(animations.map((animation, at) => readAnimation(parser, animation, at)));
}

async function readAnimation(parser: GLTFParser, animation: GltfAnimation, index: number): Promise<NodeAnimation> {
  const path = `animations[${index}]`;
  const pending = animation.channels.map(async ({ sampler, target }) => {
    const { input, output, interpolation = 'LINEAR' } = itemAt(animation.samplers, sampler, 'its samplers', path);
    return {
      node: target.node,
      property: supported(PROPERTIES, target.path, path),
      interpolation: supported(INTERPOLATIONS, interpolation, path),
      times: numbersOf(await parser.getDependency('accessor', input)),
      values: numbersOf(await parser.getDependency('accessor', output)),
    };
  });
  const tracks = await Promise.all(pending);
  const duration = tracks.reduce((longest, { times }) => Math.max(longest, times.at(-1) ?? 0), 0);
  return { name: animation.name || `animation_${index}`, duration, tracks };
}

function numbersOf(accessor: BufferAttribute): number[] {
  const { count, itemSize } = accessor;
  return Array.from({ length: count * itemSize }, (_, at) =>
    accessor.getComponent(Math.floor(at / itemSize), at % itemSize),
  );
}

/** The animations that move something in one scene, pointing at its objects. */
export function retarget(animations: NodeAnimation[], placed: { source: Object3D; node: number }[]): Animation[] {
  const moved = new Map<number | undefined, number[]>();
  const morphed = new Map<number | undefined, number[]>();
  placed.forEach(({ source, node }, object) => {
    if (nodeOf(source) === node) moved.set(node, [object]);
    // A node's weights drive every primitive of its mesh.
    if (source instanceof Mesh) morphed.set(node, [...(morphed.get(node) ?? []), object]);
  });
  return animations
    .map(({ name, duration, tracks }) => ({
      name,
      duration,
      tracks: tracks.flatMap(({ node, ...keys }) => {
        const objects = (keys.property === 'weights' && morphed.get(node)) || moved.get(node) || [];
        return objects.map((object) => ({ object, ...keys }));
      }),
    }))
    .filter(({ tracks }) => tracks.length > 0);
}
