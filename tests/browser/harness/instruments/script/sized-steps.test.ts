import { expect, test } from 'vitest';
import { countPages } from '../../../../support/counted-pages.js';

/** It joins text between taking the canvas's texture and submitting, and reads the canvas, so that no frame is skipped. */
const page = `const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const shown = document.body.appendChild(document.createElement('canvas')), context = shown.getContext('webgpu');
context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
const names = { long: 'x'.repeat(1000) }, table = {};
loop(() => {
  const encoder = device.createCommandEncoder(), view = context.getCurrentTexture().createView();
  for (let turn = 0; turn < 3; turn++) {
    ${"table['key' + names.long] = turn;\n".repeat(12)}
  }
  encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] }).end();
  device.queue.submit([encoder.finish()]);
  shown.toDataURL();
  paint();
});`;

test.each([false, true])(
  "stopping to read sizes leaves a WebGPU canvas's texture whole (every frame drawn: %s)",
  async (everyFrame) => {
    const counted = await countPages({ page }, ['script'], { everyFrame });
    expect(counted.page.measurement.metrics['frame.scriptOps']).toBeGreaterThan(36 * 900);
  },
);
