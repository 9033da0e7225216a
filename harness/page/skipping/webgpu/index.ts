import type { PixelDemand } from '../../graphics/pixel-demand.js';
import { observation } from '../../hooks/observation.js';
import { after, lookUp } from '../../hooks/patch.js';
import type { PendingWork } from '../../settling/pending-work.js';
import { canvasContents } from '../images/contents.js';
import { ImageFlow } from '../images/image-flow.js';
import { type Device, followCommands } from './commands.js';
import { Rehearsal } from './rehearsal.js';
import { Textures } from './textures.js';

export function skipWebGpuPasses(pixels: PixelDemand, pending: PendingWork): void {
  if (!lookUp('GPUDevice')) return;
  const textures = new Textures();
  after('GPUTexture.prototype', 'createView', (texture: GPUTexture, view: GPUTextureView, descriptor) =>
    textures.addView(view, texture, descriptor as GPUTextureViewDescriptor | undefined),
  );
  after('GPUCanvasContext.prototype', 'getCurrentTexture', ({ canvas }: GPUCanvasContext, texture: GPUTexture) =>
    textures.addCanvasTexture(texture, canvasContents(canvas, pixels)),
  );

  // An error voids a whole submit, so once a pass has been skipped, any error leaves it unknown what has run.
  const devices = new WeakMap<GPUDevice, Device>();
  const failed = (flow: ImageFlow) => pixels.miss(flow.firstSkipped);
  const open = (device: GPUDevice): Device => {
    const flow = new ImageFlow(pixels);
    const rehearsal = new Rehearsal(device, (check) => {
      const { frame } = pixels;
      void pending.track(check.then((isValid) => isValid || pixels.miss(Math.min(frame, flow.firstSkipped))));
    });
    device.addEventListener('uncapturederror', () => failed(flow));
    devices.set(device, { flow, rehearsal });
    return { flow, rehearsal };
  };
  after('GPUDevice.prototype', 'popErrorScope', (device: GPUDevice, result: Promise<GPUError | null>) => {
    const flow = devices.get(device)?.flow;
    if (flow && !observation.paused) void result.then((error) => error && failed(flow)).catch(() => {});
  });
  followCommands(textures, pixels, (device) => devices.get(device) ?? open(device));
}
