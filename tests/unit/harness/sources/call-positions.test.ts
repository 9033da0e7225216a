import { expect, test } from 'vitest';
import { findCall } from '../../../../harness/sources/call-positions.js';
import { Lines } from '../../../../harness/sources/lines.js';

const start = { lineNumber: 0, columnNumber: 0 };

test.each([
  ['() {\n  redraw();\n  if (a) { b(); }\n  world.draw(1);\n}', { lineNumber: 3, columnNumber: 8 }],
  ['({gl},t){gl.draw()}', { lineNumber: 0, columnNumber: 12 }],
  ['() { each(work) }\nfunction other() { draw(); }', undefined],
  ['() => step();\ndraw();', undefined],
])('finds a call only within the function %j', (source, place) => {
  expect(findCall(new Lines(source), start, 'draw')).toEqual(place);
});
