import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Lines } from '../../../../harness/sources/lines.js';

const texts = fc.string({ unit: fc.constantFrom('a', 'é', '\r', '\n', '\u2028', '\u2029') });
const split = (text) => text.split(/\r\n|[\n\r\u2028\u2029]/);

test('gives the lines that splitting the text gives', () => {
  const property = fc.property(texts, fc.nat(12), fc.nat(12), (text, first, count) => {
    const lines = new Lines(text);
    expect(lines.get(first)).toBe(split(text)[first] ?? '');
    expect(lines.slice(first, first + count)).toEqual(split(text).slice(first, first + count));
    expect(lines.some((line) => line === 'a')).toBe(split(text).includes('a'));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('finds the line and column of an offset', () => {
  const property = fc.property(texts, texts, (before, after) => {
    expect(new Lines(`${before}a${after}`).positionOf(before.length)).toEqual({
      line: split(before).length - 1,
      column: split(before).at(-1).length,
    });
  });
  fc.assert(property, { seed: 1 });
});
