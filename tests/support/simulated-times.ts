import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** A seeded machine whose speed wanders, and whose loads have skewed, heavy-tailed noise and the odd long stall. */
export function simulatedMachine(seed) {
  const generator = xoroshiro128plus(seed);
  const uniform = () => uniformFloat64(generator);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const studentT3 = () => normal() / Math.sqrt((normal() ** 2 + normal() ** 2 + normal() ** 2) / 3);
  let drift = 0;
  return {
    uniform,
    /** `noise` is the scale of the log ratio, tails apart. `orderBias` slows whichever side the coin puts second. */
    pair({ ratio = 1, noise = 0.03, orderBias = 0, ms = 10 } = {}) {
      drift = 0.98 * drift + 0.1 * normal();
      const scale = (noise / Math.SQRT2) * (drift > 0.5 ? 2 : 1);
      const load = () => ms * Math.exp(drift + scale * studentT3()) * (uniform() < 0.02 ? 1 + 4 * uniform() : 1);
      const bias = Math.exp(uniform() < 0.5 ? orderBias : -orderBias);
      return { base: load(), head: load() * ratio * bias };
    },
  };
}
