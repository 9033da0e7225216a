import { expect, it } from 'vitest';
import { advise } from '../../../../harness/instruments/calls/advice.js';

function adviceFor(perFrame) {
  const metrics = Object.fromEntries(Object.entries(perFrame).map(([counter, value]) => [`frame.${counter}`, value]));
  return advise({ api: 'webgl2', adapter: 'test', metrics, calls: { startup: {}, frame: {} } });
}

it.each([
  [{ nodeBuilds: 2 }, 'nodeBuilds', /^2 node builds a frame.*uniforms/],
  [{ shaderCompiles: 0.2 }, 'shaderCompiles', /^0\.2 shader compiles a frame.*at load/],
  [{ pipelines: 1 }, 'pipelines', /^1 pipeline .*Cache/],
  [{ bytesKept: 65_536 }, 'bytesKept', /leak.*65,536 B a frame, or 3\.93 MB per second/],
  [{ objectsCreated: 2, objectsKept: 2 }, 'objectsKept', /leak: 2 GPU objects .* 120 per second/],
  [{ objectsCreated: 5, objectsKept: -1 }, 'objectsCreated', /churn: 5 short-lived/],
  [{ stalls: 3 }, 'stalls', /^3 stalls a frame/],
  [{ redundantCalls: 24, calls: 120 }, 'redundantCalls', /^24 redundant calls a frame, 20% of all/],
])('gives the size and the remedy of %o', (perFrame, counter, message) => {
  expect(adviceFor(perFrame)).toEqual([
    {
      kind: 'advice',
      fails: false,
      metric: `frame.${counter}`,
      head: perFrame[counter],
      message: expect.stringMatching(message),
    },
  ]);
});

it.each([
  { calls: 900, draws: 300, stalls: 0, bytesKept: -64 },
  { calls: 900, redundantCalls: 20 },
  { calls: 6, redundantCalls: 3 },
])('has nothing to say about %o', (perFrame) => expect(adviceFor(perFrame)).toEqual([]));
