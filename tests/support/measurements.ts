import { encodePng } from '../../harness/model/png.js';

/** A measurement with these metrics, for tests of the rules that need no browser. */
export const measured = (metrics, more = {}) => ({
  api: 'webgl2',
  adapter: 'SwiftShader',
  calls: { startup: {}, frame: {} },
  metrics,
  ...more,
});

/** What one load with these metrics leaves. */
export const countsOf = (metrics, more = {}) => ({
  measurement: measured(metrics),
  loads: 1,
  advice: [],
  notes: [],
  nondeterminism: [],
  ...more,
});

/** A black picture of 100 pixels, of which the first `lit` are white. */
export function pictureWith(lit) {
  const data = Buffer.alloc(400, Uint8Array.of(0, 0, 0, 255)).fill(255, 0, 4 * lit);
  return encodePng({ width: 10, height: 10, data });
}
