import { expect } from 'vitest';
import { fixturePage } from './fixture-page.js';

/** Returns a function that runs `work` in the page on a fresh bench of the fixture, and fails on any GL error. */
export function benchPage(fixtureUrl) {
  const fixture = fixturePage(fixtureUrl);
  return async (work, { variant, input } = {}) => {
    const bench = await fixture.page.evaluateHandle((variant) => globalThis.fixture.createBench(variant), variant);
    try {
      const result = await bench.evaluate(work, input);
      expect(await bench.evaluate(({ gl }) => gl.getError())).toBe(0);
      return result;
    } finally {
      // A page may hold only 16 contexts.
      await bench.evaluate(({ gl }) => gl.getExtension('WEBGL_lose_context')?.loseContext());
    }
  };
}
