import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixturePage } from '../../support/fixture-page.js';
import { REPOSITORY } from '../../support/project.js';

const manual = readFileSync(new URL('../../../docs/systems/materials.md', import.meta.url), 'utf8');
const browser = fixturePage(import.meta.url, {
  entryPoints: undefined,
  stdin: { contents: /```ts\n(.*?)```/s.exec(manual)[1], loader: 'ts', resolveDir: REPOSITORY },
  alias: { 'framegate/renderer/materials': './renderer/materials/index.ts' },
});

test("the manual's example draws a red triangle", async () => {
  const { report, pixel } = await browser.page.evaluate(async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('webgpu');
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    const report = globalThis.fixture.start(device, context)(0);
    const copy = new OffscreenCanvas(1, 1).getContext('2d');
    copy.drawImage(canvas, -150, -75);
    return { report, pixel: [...copy.getImageData(0, 0, 1, 1).data] };
  });
  expect([report, browser.logs]).toEqual([{ draws: 1, missingSlots: 0 }, []]);
  expect(pixel[0]).toBeGreaterThan(pixel[1] + 60);
});
