import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Each stream starts far from the others, and far from the first outputs, which a small seed leaves poorly mixed. */
const STREAMS = ['page', 'packages', 'scenario'] as const;

export function randomStream(name: (typeof STREAMS)[number]): () => number {
  const generator = xoroshiro128plus(1);
  for (let jump = 0; jump <= STREAMS.indexOf(name); jump++) generator.jump();
  return () => uniformFloat64(generator);
}

/**
 * Seeds `Math.random`. The bundler points package code at `Math.RANDOM`, a stream of its own, so that an engine
 * making one more id does not reshuffle the page's random scene.
 */
export function installRandom(): void {
  Math.random = randomStream('page');
  Object.defineProperty(Math, 'RANDOM', { value: randomStream('packages') });
}
