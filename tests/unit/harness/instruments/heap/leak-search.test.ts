import { sum } from 'd3-array';
import { describe, expect, it } from 'vitest';
import { isRuledOut, lastingRate } from '../../../../../harness/instruments/heap/lasting-growth.js';
import { searchForLeak } from '../../../../../harness/instruments/heap/leak-search.js';
import { byPart } from '../../../../../harness/instruments/heap/protocol.js';
import { moreFrames, moreLives, morePeriods, moreReplays } from '../../../../../harness/instruments/heap/repeats.js';
import { FLOORS } from '../../../../../harness/instruments/heap/spec.js';
import { randomStream } from '../../../../../harness/page/determinism/random.js';

const MEASURED = 90;
const TRIALS = 400;

/** Searches a simulated page. Each part's weight is a function of the step. */
async function search(parts, { kind = 'frames', crashesAt = Infinity, stopsAt = Infinity, action = 20 } = {}) {
  let step = { frames: MEASURED, periods: MEASURED, replays: action, lives: 2 }[kind];
  const weights = () => byPart((part) => (part === 'objects' ? 5e6 : 0) + (parts[part]?.(step) ?? 0));
  const run = async (steps) => {
    step += steps;
    if (sum(Object.values(weights())) >= crashesAt) throw new Error('crashed');
    return steps;
  };
  const later = { frames: run, replay: () => run(action), endLife: () => run(1) };
  const session = {
    planned: { kind: 'page' },
    get status() {
      return { realms: [{ scheduled: step < stopsAt }] };
    },
  };
  const works = {
    frames: () => moreFrames(session, later, step),
    periods: () => morePeriods(moreFrames(session, later, step), 180),
    replays: () => moreReplays(later, step),
    lives: () => moreLives(later, step),
  };
  const { rates } = await searchForLeak(async () => weights(), works[kind]());
  return { rate: sum(Object.values(rates)), step };
}

const objects = (...weights) => ({ objects: (step) => sum(weights, (weight) => weight(step)) });
const leak = (rate) => (step) => rate * step;
const once = (bytes, at) => (step) => (step >= at ? bytes : 0);
const fills = (rate, until) => (step) => rate * Math.min(step, until);
const swings = (random, bytes) => () => bytes * (random() + random() + random() - 1.5) * 2;

/** V8 makes a full array half as long again, and 16 more. */
const numbers = (perStep) => (step) => {
  let capacity = 0;
  while (capacity < perStep * step) capacity += (capacity >> 1) + 17;
  return 8 * capacity;
};

/** What the optimiser leaves: lumps of up to 6 kB, as measured on three.js, that grow rarer. */
function compiling(random) {
  const lumps = Array.from({ length: 12 }, () => once(6000 * random() ** 2, 60 * 50 ** random()));
  return (step) => sum(lumps, (lump) => lump(step));
}

/** The share of seeded trials whose reading fails a baseline of 0. */
async function failures(makeParts, { floor = FLOORS.frame, ...options } = {}) {
  const random = randomStream('page', 7);
  let failed = 0;
  for (let trial = 0; trial < TRIALS; trial++) if ((await search(makeParts(random), options)).rate > floor) failed++;
  return failed / TRIALS;
}

describe('a page without a leak', () => {
  it('is done after one round, and two weighings, when its weight stands still', async () => {
    expect(await search({})).toEqual({ rate: 0, step: 150 });
    expect(await search({}, { kind: 'replays' })).toEqual({ rate: 0, step: 40 });
    expect(await search({}, { kind: 'lives' })).toEqual({ rate: 0, step: 3 });
  });

  it.each([
    ['the optimiser', 0, () => []],
    ['a large allocation', 0, (random) => [once(1e8 * random(), 90 + 600 * random())]],
    ['a pool that fills within ten seconds', 0, (random) => [fills(300 + 30_000 * random(), 100 + 500 * random())]],
    ['a ring of 600 frames', 0, (random) => [fills(5000 * random(), 600)]],
    ['a buffer that empties', 0, (random, period = 100 + 400 * random()) => [(step) => 2000 * (step % period)]],
    ['swings of 50 kB', 0.005, (random) => [swings(random, 50_000)]],
    ['swings of 5 MB', 0.005, (random) => [swings(random, 5e6)]],
    [
      'a slow wave',
      0.005,
      (random, period = 20 + 80 * random(), phase = 7 * random()) => [(step) => 1e6 * Math.sin(phase + step / period)],
    ],
  ])('is not failed for %s', async (_, most, weights) => {
    expect(await failures((random) => objects(compiling(random), ...weights(random)))).toBeLessThanOrEqual(most);
  });

  it('is not set up again once no further weighing could show a leak', async () => {
    const weights = [0, -107_516, -103_086, -148_621, -97_012, -92_845, -97_705];
    const swinging = objects((life) => weights[life - 2]);
    expect(await search(swinging, { kind: 'lives' })).toEqual({ rate: 0, step: 5 });
  });

  it('is ruled out early only where the whole series would have shown none', () => {
    const random = randomStream('page', 5);
    let early = 0;
    for (let trial = 0; trial < 5 * TRIALS; trial++) {
      const terms = { least: 256, noise: 256, reach: trial % 2 ? 1 : 1.5, takesLeast: trial % 3 === 0 };
      const series = [{ at: 2, bytes: 0 }];
      while (series.length < 11)
        series.push({ at: series.length + 2, bytes: series.at(-1).bytes + 9000 * (random() - 0.3) });
      if (!series.some((_, last) => isRuledOut(series.slice(0, last + 1), terms, 10 - last))) continue;
      early++;
      expect(lastingRate(series, terms)).toBe(0);
    }
    expect(early).toBeGreaterThan(100);
  });

  it('is not failed for a cache that an action or a set-up fills', async () => {
    expect((await search(objects(fills(5000, 60)), { kind: 'replays' })).rate).toBe(0);
    expect((await search(objects(fills(50_000, 4)), { kind: 'lives' })).rate).toBe(0);
  });
});

describe('a leak', () => {
  it.each([
    ['of 200 bytes a frame', 1, () => [leak(200)]],
    ['of numbers in an array', 1, (random) => [numbers(50 + 1000 * random())]],
    ['once a second', 1, (random, period = 55 + 5 * random()) => [(step) => 30_000 * Math.floor(step / period)]],
    ['behind a large fall', 1, (random) => [leak(300), once(-4e6, 90 + 600 * random())]],
    ['beside a pool that fills', 1, (random) => [leak(300), fills(5000 * random(), 100 + 500 * random())]],
    ['of 300 bytes a frame under swings of 10 kB', 0.65, (random) => [leak(300), swings(random, 10_000)]],
    ['of 2 kB a frame under swings of 50 kB', 0.97, (random) => [leak(2000), swings(random, 50_000)]],
  ])('%s fails', async (_, least, weights) => {
    expect(await failures((random) => objects(compiling(random), ...weights(random)))).toBeGreaterThanOrEqual(least);
  });

  it("in a slow timer is found by weighing once in the timer's period, where a ring that it fills is not", async () => {
    const ticks = (step) => 180_000 * Math.floor(step / 180);
    expect((await search({ buffers: ticks }, { kind: 'periods' })).rate).toBe(1000);
    expect((await search({ buffers: (step) => ticks(Math.min(step, 400)) }, { kind: 'periods' })).rate).toBe(0);
  });

  it('reads the same from load to load, whatever its size, to within what the gate allows', async () => {
    const random = randomStream('page', 11);
    for (let trial = 0; trial < TRIALS; trial++) {
      const size = 20 * 1000 ** random();
      const load = async () => (await search(objects(leak(size), compiling(random)))).rate;
      expect(Math.abs((await load()) - (await load())), `${size}`).toBeLessThanOrEqual(FLOORS.frame);
    }
  });

  it('reads its own rate beside a large allocation, or swings in another part', async () => {
    expect((await search(objects(leak(500), once(1e7, 400)))).rate).toBeCloseTo(500);
    expect((await search({ ...objects(swings(randomStream('page', 3), 1e6)), text: leak(200) })).rate).toBeCloseTo(200);
  });

  it('adds up parts that are each below the floor', async () => {
    expect((await search({ objects: leak(100), buffers: leak(100) })).rate).toBeCloseTo(200);
  });

  it.each([5e5, 5e6, 2e7, 4e7])('of %d bytes a frame is known before it fills 4 GB', async (rate) => {
    const found = await search(objects(leak(rate)), { crashesAt: 4e9 });
    expect(found.rate).toBeCloseTo(rate);
    expect(found.step * rate).toBeLessThan(MEASURED * rate + 5e8);
  });

  it('is told though the tab crashes, or the game ends, before the search does', async () => {
    expect((await search(objects(leak(2e7)), { crashesAt: 2e9 })).rate).toBeCloseTo(2e7);
    expect((await search(objects(fills(900, 400)), { stopsAt: 400 })).rate).toBeCloseTo(900);
  });

  it('is not guessed at when the page fails before it has shown one', async () => {
    await expect(search(objects(leak(1000)), { crashesAt: 5.2e6 })).rejects.toThrow('crashed');
  });

  it("in a set-up is what each of them keeps, without a map's doubling", async () => {
    const doubling = (life) => 9000 * 2 ** Math.ceil(Math.log2(life));
    expect((await search(objects(leak(17_000), doubling), { kind: 'lives' })).rate).toBe(17_000);
  });

  it('in an action or a set-up is known after three even repeats', async () => {
    expect(await search(objects(leak(400)), { kind: 'replays', action: 50 })).toEqual({ rate: 400, step: 200 });
    expect(await search(objects(leak(9000)), { kind: 'lives' })).toEqual({ rate: 9000, step: 5 });
  });
});
